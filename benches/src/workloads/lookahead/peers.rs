//! `rstar` and `kiddo`: load a tree in bulk, then ask it once for each vehicle.
//!
//! Vehicles ask in the order of the tree's own leaves, which keeps it in cache and costs no sort.
//! Both libraries answer faster with a visitor over all points in range than with their
//! nearest-neighbour searches, which also leave ties open.

use std::ops::ControlFlow;

use glam::Vec2;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rayon::prelude::*;
use rstar::AABB;

use super::Lookahead;
use crate::workloads::peers::{extent, load_rstar};

/// A library prunes with its own rounding, so it is asked for this much more than the radius, and
/// for a little more again in case the square underflows.
const SLACK: f32 = 1.0001;
const LEAST_REACH: f32 = 1e-18;

pub(super) fn reach(input: &Lookahead) -> f32 {
    extent(input.position()) + input.rule.ahead.abs() * extent(input.heading()) + input.rule.radius
}

pub(super) fn rstar(input: &Lookahead, blocker: &mut [i32], (): &mut ()) {
    let tree = load_rstar(input.position());
    let reach = input.rule.radius * SLACK + LEAST_REACH;
    let leaves = tree.iter().map(|entry| (entry.data, *entry.geom()));
    ask(input, leaves, blocker, |probe, best| {
        let square = AABB::from_corners((probe - reach).into(), (probe + reach).into());
        let _ = tree.locate_in_envelope_int(square, |entry| {
            best.consider(entry.data, Vec2::from(*entry.geom()).distance_squared(probe));
            ControlFlow::<()>::Continue(())
        });
    });
}

pub(super) fn kiddo(input: &Lookahead, blocker: &mut [i32], (): &mut ()) {
    let points: Vec<[f32; 2]> = input.position().par_iter().map(Vec2::to_array).collect();
    let tree = ImmutableKdTree::<f32, 2>::new_from_slice(&points).expect("its buckets hold any points");
    let reach = input.rule.radius * SLACK + LEAST_REACH;
    ask(input, tree.iter().map(|(id, point)| (id as i32, point)), blocker, |probe, best| {
        let probe = probe.to_array();
        let near = tree.query(&probe).within::<SquaredEuclidean<f32>>(reach * reach).unsorted();
        near.visit(|found| best.consider(found.item as i32, found.distance));
    });
}

/// One vehicle's best blocker so far.
struct Best {
    vehicle: i32,
    /// A squared distance and an index, where −1 sorts last.
    rank: (f32, u32),
}

impl Best {
    #[inline]
    fn consider(&mut self, other: i32, distance_squared: f32) {
        if other != self.vehicle && (distance_squared, other as u32) < self.rank {
            self.rank = (distance_squared, other as u32);
        }
    }
}

/// One vehicle's question and its answer.
struct Query {
    vehicle: i32,
    /// The vehicle's position at first, and then its probe.
    point: Vec2,
    found: i32,
}

fn ask(
    input: &Lookahead,
    leaves: impl Iterator<Item = (i32, [f32; 2])>,
    blocker: &mut [i32],
    search: impl Fn(Vec2, &mut Best) + Sync,
) {
    let mut queries: Vec<Query> =
        leaves.map(|(vehicle, point)| Query { vehicle, point: point.into(), found: -1 }).collect();
    let heading = input.heading();
    // Headings are fetched in a loop of their own, where the cache misses overlap.
    queries.par_iter_mut().for_each(|Query { vehicle, point, .. }| {
        *point = input.rule.probe(*point, heading[*vehicle as usize])
    });
    queries.par_iter_mut().for_each(|Query { vehicle, point: probe, found }| {
        let mut best = Best { vehicle: *vehicle, rank: (input.rule.radius * input.rule.radius, u32::MAX) };
        search(*probe, &mut best);
        *found = best.rank.1 as i32;
    });
    for Query { vehicle, found, .. } in queries {
        blocker[vehicle as usize] = found;
    }
}
