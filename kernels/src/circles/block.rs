//! The rule as a function of a pair, on [`Neighbours`].

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Force, Rule, STEPS_PER_UNIT, STRENGTH, assert_one_row_an_agent, write_results};
use crate::neighbours::{Among, NO_VALUES, Neighbours, Pair, Term, uniform_grid::COPY};

/// So many contributions cannot overflow an `i32`, with a margin for the polynomial's error.
const NARROW_COUNT: i64 = (0.9 * i32::MAX as f64 / (STRENGTH * STEPS_PER_UNIT)) as i64;

/// As [`reference`](super::reference()), at vector speed.
pub fn block(position: &[[f32; 3]], rule: Rule, result: &mut [[f32; 3]], neighbours: &mut Neighbours<3>) {
    assert_one_row_an_agent(position, result);
    neighbours.rebuild(position, rule.radius);
    if !step::<i32>(position, rule, result, neighbours) {
        step::<i64>(position, rule, result, neighbours);
    }
}

/// Sums in `T`, and says whether an `i32` was sure to be wide enough.
fn step<T: Term + From<i32> + Into<i64>>(
    position: &[[f32; 3]],
    rule: Rule,
    result: &mut [[f32; 3]],
    neighbours: &mut Neighbours<3>,
) -> bool {
    let sums = neighbours.sum(
        Among::All,
        NO_VALUES,
        #[inline(always)]
        move |Pair { delta, .. }| -> [T; 4] {
            let [x, y, z] = rule.contribution(delta);
            [x.into(), y.into(), z.into(), i32::from(rule.acts(delta)).into()]
        },
    );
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
