//! Outside libraries as variants of `flock`.
//!
//! Each is asked for a little more than the radius, because it prunes with its own rounding, and the rule
//! then decides. Agents ask in the order in which the library holds them, which keeps it in cache.

pub(super) mod flat_spatial;
pub(crate) mod kiddo;
mod nearest;
pub(super) mod rstar;

use rayon::prelude::*;
use swarmbench_engine::job;
use swarmbench_kernels::{
    flock::Tally,
    neighbours::{self, estimate_pairs},
};

use super::{Flock, variants::State};
use crate::workloads::peers::{FURTHEST, OVERFLOWS};

/// A job of so many agents takes about a millisecond.
const JOB_AGENTS: usize = 1024;

/// Declines `coordinates` that the libraries' arithmetic does not allow for.
pub(crate) fn check_range(coordinates: &[f32]) -> Result<(), String> {
    let is_in_range = coordinates.par_iter().all(|coordinate| coordinate.abs() <= FURTHEST);
    if is_in_range { Ok(()) } else { Err(OVERFLOWS.to_owned()) }
}

/// How far to ask for candidates. The cap spans all that [`check_range`] admits, and has a finite square.
pub(crate) fn reach(radius: f32) -> f32 {
    neighbours::reach(radius).min(4.0 * FURTHEST)
}

/// More than any rounding or underflow can make of a squared distance.
pub(crate) fn widened(distance_squared: f32) -> f32 {
    distance_squared * 1.0001 + f32::MIN_POSITIVE
}

/// Whether the radius holds over so many `times` the `k` nearest. It picks a library's faster call for this
/// input, as its user would have done beforehand.
fn holds_many_more_than_k<const D: usize>(input: &Flock, times: f64) -> bool {
    let frame = &input.position::<D>()[input.timeline.rows_of(input.timeline.fullest())];
    let k = input.rule.k();
    k > 0 && estimate_pairs(frame, input.rule.radius()) > times * (k * frame.len()) as f64
}

/// One agent's question and its answer. `T` is what the library calls the agent.
pub(crate) struct Query<T, const D: usize, A> {
    pub(crate) agent: T,
    pub(crate) point: [f32; D],
    pub(crate) answer: A,
}

/// Has each of `agents` `search`, in parallel. Each job has one scratch `S`.
pub(crate) fn ask<T: Copy + Send, const D: usize, A: Default + Send, S: Default>(
    agents: impl Iterator<Item = (T, [f32; D])>,
    count: usize,
    search: impl Fn(T, [f32; D], &mut S) -> A + Sync,
) -> Vec<Query<T, D, A>> {
    let mut queries = Vec::with_capacity(count);
    agents.for_each(|(agent, point)| queries.push(Query { agent, point, answer: A::default() }));
    queries.par_chunks_mut(JOB_AGENTS).for_each(|queries| {
        job(|| {
            let mut scratch = S::default();
            queries
                .iter_mut()
                .for_each(|query| query.answer = search(query.agent, query.point, &mut scratch));
        });
    });
    queries
}

/// Puts each answer in its agent's row.
fn write<T, const D: usize, S>(
    queries: Vec<Query<T, D, Tally<D>>>,
    state: &mut State<D, S>,
    index_of: impl Fn(T, &S) -> u32,
) {
    for Query { agent, answer, .. } in queries {
        let row = index_of(agent, &state.scratch) as usize;
        state.count[row] = answer.count;
        state.offset[row] = answer.offset;
    }
}
