//! The rule as a function of a pair, on [`Neighbours`].

use super::{Rule, Tally, assert_one_row_an_agent, reference, write_tallies};
use crate::neighbours::{Among, NO_VALUES, Neighbours, array_of, reach, uniform_grid::COPY};

/// Testing all pairs of so few agents takes less than building the index.
const MOST_UNINDEXED: usize = 24;

/// As [`reference()`], at vector speed. It builds its index anew in each call, so agents
/// may come, go and jump between calls.
pub fn block<const D: usize>(
    position: &[[f32; D]],
    rule: Rule,
    count: &mut [i32],
    offset: &mut [[i32; D]],
    neighbours: &mut Neighbours<D>,
) {
    assert_one_row_an_agent(position, count, offset);
    if position.len() <= MOST_UNINDEXED && (rule.k == 0 || rule.k + 1 >= position.len()) {
        return reference(position, Rule { k: 0, ..rule }, count, offset);
    }
    neighbours.rebuild(position, rule.radius);
    if const { D == 2 } {
        tally::<D, 3>(rule, count, offset, neighbours);
    } else {
        tally::<D, 4>(rule, count, offset, neighbours);
    }
}

/// A sum is `N` long: the offset, and then the count.
#[allow(unsafe_code)]
fn tally<const D: usize, const N: usize>(
    rule: Rule,
    count: &mut [i32],
    offset: &mut [[i32; D]],
    neighbours: &mut Neighbours<D>,
) {
    let among = if rule.k == 0 { Among::All } else { Among::Nearest(rule.k) };
    let Rule { radius, scale, .. } = rule;
    // A cast that saturates is scalar code on x86. Only a radius whose square is out of range needs one.
    let offsets_fit = reach(radius) * scale < (1 << 30) as f32;
    let sums = if offsets_fit {
        neighbours.sum(
            among,
            NO_VALUES,
            #[inline(always)]
            // SAFETY: `sum` passes only neighbours. Their deltas are within `reach`, which `offsets_fit` has scaled.
            move |pair| term::<D, N>(|axis| unsafe { (pair.delta[axis] * scale).to_int_unchecked() }),
        )
    } else {
        neighbours.sum(among, NO_VALUES, move |pair| term::<D, N>(|axis| (pair.delta[axis] * scale) as i32))
    };
    write_tallies(count, offset, COPY, |agent| {
        let sum = sums.of(agent);
        Tally { count: sum[D], offset: array_of(|axis| sum[axis]) }
    });
}

#[inline(always)]
fn term<const D: usize, const N: usize>(offset: impl Fn(usize) -> i32) -> [i32; N] {
    array_of(|index| if index < D { offset(index) } else { 1 })
}
