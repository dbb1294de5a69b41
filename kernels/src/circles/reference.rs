//! The definition: each agent looks at every other.

use swarmbench_engine::Split;

use super::{Force, Rule, assert_one_row_an_agent, write_results};

const AGENTS: Split = Split::at_least(64);

/// Writes where each agent is after one step, by testing all pairs.
///
/// # Panics
///
/// If the columns differ in length, or have 2³¹ rows or more. So do the other variants.
pub fn reference(position: &[[f32; 3]], rule: Rule, result: &mut [[f32; 3]]) {
    assert_one_row_an_agent(position, result);
    write_results(result, AGENTS, |own| moved(position, rule, own));
}

/// Where the agent `own` is after one step.
pub fn moved(position: &[[f32; 3]], rule: Rule, own: usize) -> [f32; 3] {
    let own = position[own];
    let mut force = Force::default();
    position.iter().for_each(|&other| force.add(&rule, own, other));
    force.moved(own)
}
