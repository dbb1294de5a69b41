//! A uniform grid and scalar loops.

use super::{Force, Rule, assert_one_row_an_agent, write_results};
use crate::neighbours::uniform_grid::{COPY, Layout, Structs, UniformGrid};

/// The working memory of [`typical`].
#[derive(Debug, Default)]
pub struct TypicalScratch(UniformGrid<Structs<3>, [f32; 3]>);

/// As [`reference`](super::reference()), on a uniform grid with one struct an agent.
pub fn typical(position: &[[f32; 3]], rule: Rule, result: &mut [[f32; 3]], scratch: &mut TypicalScratch) {
    assert_one_row_an_agent(position, result);
    let grid = &mut scratch.0;
    grid.ask(position, rule.radius, |own, agents, runs| {
        let mut force = Force::default();
        for run in runs {
            agents.run(run.clone()).for_each(|other| force.add(&rule, own.position, other.position));
        }
        force.moved(own.position)
    });
    write_results(result, COPY, |agent| grid.answer_of(agent));
}
