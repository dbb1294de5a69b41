//! A uniform grid and scalar loops, over structs or over columns.

use arrayvec::ArrayVec;

use super::{Rule, Tally, assert_one_row_an_agent, write_tallies};
use crate::{
    neighbours::{
        MOST_NEAREST, distance_squared,
        uniform_grid::{Agent, COPY, Columns, Layout, Runs, Structs, UniformGrid},
    },
    spatial::point::Rank,
};

/// The working memory of [`typical`].
#[derive(Debug, Default)]
pub struct TypicalScratch<const D: usize>(UniformGrid<Structs<D>, Tally<D>>);

/// The working memory of [`columns`].
#[derive(Debug, Default)]
pub struct ColumnsScratch<const D: usize>(UniformGrid<Columns, Tally<D>>);

/// As [`reference`](super::reference()), on a uniform grid with one struct an agent.
pub fn typical<const D: usize>(
    position: &[[f32; D]],
    rule: Rule,
    count: &mut [i32],
    offset: &mut [[i32; D]],
    scratch: &mut TypicalScratch<D>,
) {
    on_grid(position, rule, count, offset, &mut scratch.0);
}

/// The loops of [`typical`], over a struct of arrays.
pub fn columns<const D: usize>(
    position: &[[f32; D]],
    rule: Rule,
    count: &mut [i32],
    offset: &mut [[i32; D]],
    scratch: &mut ColumnsScratch<D>,
) {
    on_grid(position, rule, count, offset, &mut scratch.0);
}

fn on_grid<const D: usize>(
    position: &[[f32; D]],
    rule: Rule,
    count: &mut [i32],
    offset: &mut [[i32; D]],
    grid: &mut UniformGrid<impl Layout<D>, Tally<D>>,
) {
    assert_one_row_an_agent(position, count, offset);
    if rule.k == 0 {
        grid.ask(position, rule.radius, |own, agents, runs| all_within(rule, own, agents, runs));
    } else {
        grid.ask(position, rule.radius, |own, agents, runs| nearest_within(rule, own, agents, runs));
    }
    write_tallies(count, offset, COPY, |agent| grid.answer_of(agent));
}

fn all_within<const D: usize>(rule: Rule, own: Agent<D>, agents: &impl Layout<D>, runs: &Runs) -> Tally<D> {
    // The agent meets itself, which adds nothing to the offset, and saves a test of each id.
    let mut tally = Tally { count: -1, offset: [0; D] };
    for run in runs {
        for other in agents.run(run.clone()) {
            if distance_squared(own.position, other.position) <= rule.limit() {
                tally.add(rule, own.position, other.position);
            }
        }
    }
    tally
}

fn nearest_within<const D: usize>(
    rule: Rule,
    own: Agent<D>,
    agents: &impl Layout<D>,
    runs: &Runs,
) -> Tally<D> {
    let mut found = ArrayVec::<(Rank, usize), { 2 * MOST_NEAREST }>::new();
    let keep_nearest = |found: &mut ArrayVec<(Rank, usize), _>| {
        found.select_nth_unstable_by_key(rule.k - 1, |&(rank, _)| rank);
        found.truncate(rule.k);
    };
    let mut limit = Rank::limit(rule.radius);
    for run in runs {
        for (other, place) in agents.run(run.clone()).zip(run.start..) {
            let rank = Rank::new(distance_squared(own.position, other.position), other.id);
            if rank < limit && other.id != own.id {
                found.push((rank, place));
                if found.is_full() {
                    keep_nearest(&mut found);
                    limit = found[rule.k - 1].0;
                }
            }
        }
    }
    if found.len() > rule.k {
        keep_nearest(&mut found);
    }
    let mut tally = Tally::default();
    found.iter().for_each(|&(_, place)| tally.add(rule, own.position, agents.get(place).position));
    tally
}
