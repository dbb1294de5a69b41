//! The definition: each agent looks at every other.

use swarmbench_engine::Split;

use super::{Rule, Tally, assert_one_row_an_agent, write_tallies};
use crate::neighbours::distance_squared;

const AGENTS: Split = Split::at_least(64);

/// Writes each agent's `count` and `offset` by testing all pairs.
///
/// # Panics
///
/// If the columns differ in length, or have 2³¹ rows or more. So do the other variants.
pub fn reference<const D: usize>(
    position: &[[f32; D]],
    rule: Rule,
    count: &mut [i32],
    offset: &mut [[i32; D]],
) {
    assert_one_row_an_agent(position, count, offset);
    write_tallies(count, offset, AGENTS, |own| tally_of(position, rule, own));
}

/// The answer of the agent `own` alone.
pub fn tally_of<const D: usize>(position: &[[f32; D]], rule: Rule, own: usize) -> Tally<D> {
    let distance = |other: usize| distance_squared(position[own], position[other]);
    let within = (0..position.len()).filter(|&other| other != own && distance(other) <= rule.limit());
    let mut tally = Tally::default();
    let add = |other: usize| tally.add(rule, position[own], position[other]);
    if rule.k == 0 {
        within.for_each(add);
    } else {
        let mut nearest: Vec<usize> = within.collect();
        // The sort is stable, so ties stay in the order of their indices.
        nearest.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        nearest.into_iter().take(rule.k).for_each(add);
    }
    tally
}
