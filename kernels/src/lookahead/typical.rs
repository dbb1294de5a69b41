//! One struct a vehicle, sorted into a hashed grid. Vehicles ask in that order, which keeps their cells in cache.

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::job;

use super::{
    Rule, assert_one_row_a_vehicle,
    hash_grid::{HashGrid, SPLIT},
};
use crate::spatial::point::Rank;

/// Working memory for [`typical`]: up to 44 bytes a vehicle. Keep it between passes.
#[derive(Debug, Default)]
pub struct TypicalScratch {
    grid: HashGrid,
    vehicles: Vec<Vehicle>,
    answers: Vec<i32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Vehicle {
    position: Vec2,
    probe: Vec2,
    id: u32,
}

/// Finds each vehicle's blocker with a grid of structs and scalar code. A pile takes quadratic time.
///
/// # Panics
///
/// If the three slices differ in length, or hold 2³¹ vehicles or more.
pub fn typical(
    position: &[Vec2],
    heading: &[Vec2],
    rule: Rule,
    blocker: &mut [i32],
    scratch: &mut TypicalScratch,
) {
    assert_one_row_a_vehicle(position, heading, blocker);
    let TypicalScratch { grid, vehicles, answers } = scratch;
    vehicles.resize(position.len(), Vehicle::default());
    answers.resize(position.len(), 0);
    let vehicles = &mut vehicles[..];
    grid.rebuild(position, rule.radius, |id, place| {
        let probe = rule.probe(position[id], heading[id]);
        vehicles[place] = Vehicle { position: position[id], probe, id: id as u32 };
    });

    let length = SPLIT.length(vehicles.len());
    answers.par_chunks_mut(length).zip(vehicles.par_chunks(length)).for_each(|(answers, askers)| {
        job(|| {
            for (answer, asker) in answers.iter_mut().zip(askers) {
                let mut best = Rank::limit(rule.radius);
                grid.for_each_run(asker.probe, |run| {
                    for other in &vehicles[run] {
                        let rank = Rank::new(other.position.distance_squared(asker.probe), other.id);
                        best = best.min(if other.id == asker.id { Rank::LAST } else { rank });
                    }
                });
                *answer = best.answer();
            }
        });
    });
    for (vehicle, &answer) in vehicles.iter().zip(&*answers) {
        blocker[vehicle.id as usize] = answer;
    }
}
