//! The rule as a function of a pair, on [`Neighbours`].

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Force, Rule, STEPS_PER_UNIT, STRENGTH, assert_one_row_an_agent, write_results};
use crate::neighbours::{Among, NO_VALUES, Neighbours, Pair, Sums, Term, array_of, uniform_grid::COPY};

/// So many contributions cannot overflow an `i32`, with a margin for the polynomial's error.
const NARROW_COUNT: i64 = (0.9 * i32::MAX as f64 / (STRENGTH * STEPS_PER_UNIT)) as i64;

/// As [`reference`](super::reference()), at vector speed.
pub fn block(position: &[[f32; 3]], rule: Rule, result: &mut [[f32; 3]], neighbours: &mut Neighbours<3>) {
    assert_one_row_an_agent(position, result);
    neighbours.rebuild(position, rule.radius);
    let term = {
        #[inline(always)]
        move |Pair { delta, .. }| {
            let [x, y, z] = rule.contribution(delta);
            if rule.acts(delta) { [x, y, z, 1] } else { [0; 4] }
        }
    };
    // A contribution is rounded alike on both sides of zero, so the other agent's is exactly its opposite.
    if !move_agents(position, &neighbours.sum_mutual([-1, -1, -1, 1], term), result) {
        let wide = neighbours.sum(
            Among::All,
            NO_VALUES,
            #[inline(always)]
            move |pair| {
                let narrow = term(pair);
                array_of(|index| i64::from(narrow[index]))
            },
        );
        move_agents(position, &wide, result);
    }
}

/// Says whether an `i32` was sure to be wide enough for the `sums`, which are the steps and then the count.
fn move_agents<T: Term + Into<i64>>(
    position: &[[f32; 3]],
    sums: &Sums<T, 4>,
    result: &mut [[f32; 3]],
) -> bool {
    let is_narrow = AtomicBool::new(true);
    write_results(result, COPY, |agent| {
        let [steps @ .., count] = sums.of(agent).map(T::into);
        if count > NARROW_COUNT {
            is_narrow.store(false, Relaxed);
        }
        Force { steps, count }.moved(position[agent])
    });
    is_narrow.into_inner()
}
