//! The loops of [`typical`](super::typical), with a column for each field of its struct.

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::job;

use super::{
    Rule, assert_one_row_a_vehicle,
    hash_grid::{HashGrid, SPLIT},
};
use crate::spatial::point::Rank;

/// Working memory for [`columns`]: up to 36 bytes a vehicle. Keep it between passes.
#[derive(Debug, Default)]
pub struct ColumnsScratch {
    grid: HashGrid,
    positions: Vec<Vec2>,
    probes: Vec<Vec2>,
    ids: Vec<u32>,
    answers: Vec<i32>,
}

/// Finds each vehicle's blocker with a grid of columns and scalar code. A pile takes quadratic time.
///
/// # Panics
///
/// If the three slices differ in length, or hold 2³¹ vehicles or more.
pub fn columns(
    position: &[Vec2],
    heading: &[Vec2],
    rule: Rule,
    blocker: &mut [i32],
    scratch: &mut ColumnsScratch,
) {
    assert_one_row_a_vehicle(position, heading, blocker);
    let ColumnsScratch { grid, positions, probes, ids, answers } = scratch;
    let count = position.len();
    positions.resize(count, Vec2::ZERO);
    probes.resize(count, Vec2::ZERO);
    ids.resize(count, 0);
    answers.resize(count, 0);
    let positions = &mut positions[..count];
    let probes = &mut probes[..count];
    let ids = &mut ids[..count];
    grid.rebuild(position, rule.radius, |id, place| {
        positions[place] = position[id];
        probes[place] = rule.probe(position[id], heading[id]);
        ids[place] = id as u32;
    });

    let length = SPLIT.length(count);
    let jobs = (answers.par_chunks_mut(length), probes.par_chunks(length), ids.par_chunks(length));
    jobs.into_par_iter().for_each(|(answers, probes, askers)| {
        job(|| {
            for ((answer, &probe), &asker) in answers.iter_mut().zip(probes).zip(askers) {
                let mut best = Rank::limit(rule.radius);
                grid.for_each_run(probe, |run| {
                    for (position, &other) in positions[run.clone()].iter().zip(&ids[run]) {
                        let rank = Rank::new(position.distance_squared(probe), other);
                        best = best.min(if other == asker { Rank::LAST } else { rank });
                    }
                });
                *answer = best.answer();
            }
        });
    });
    for (&id, &answer) in ids.iter().zip(&*answers) {
        blocker[id as usize] = answer;
    }
}
