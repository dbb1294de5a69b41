//! `rstar` and `kiddo`: load a tree in bulk, then ask it once for each vehicle.
//!
//! Lookahead ask in the order of the tree's own leaves, which keeps it in cache and costs no sort.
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

pub(super) fn reach(all: &Lookahead) -> f32 {
    extent(&all.position) + all.rule.ahead.abs() * extent(&all.heading) + all.rule.radius
}

pub(super) fn rstar(all: &Lookahead, blocker: &mut [i32], (): &mut ()) {
    let (tree, reach) = (load_rstar(&all.position), all.rule.radius * SLACK + LEAST_REACH);
    let leaves = tree.iter().map(|entry| (entry.data, *entry.geom()));
    ask(all, leaves, blocker, |probe, best| {
        let square = AABB::from_corners((probe - reach).into(), (probe + reach).into());
        let _ = tree.locate_in_envelope_int(square, |entry| {
            best.meet(entry.data, Vec2::from(*entry.geom()).distance_squared(probe));
            ControlFlow::<()>::Continue(())
        });
    });
}

pub(super) fn kiddo(all: &Lookahead, blocker: &mut [i32], (): &mut ()) {
    let points: Vec<[f32; 2]> = all.position.par_iter().map(Vec2::to_array).collect();
    let tree = ImmutableKdTree::<f32, 2>::new_from_slice(&points).expect("its buckets hold any points");
    let reach = all.rule.radius * SLACK + LEAST_REACH;
    ask(all, tree.iter().map(|(id, point)| (id as i32, point)), blocker, |probe, best| {
        let probe = probe.to_array();
        let near = tree.query(&probe).within::<SquaredEuclidean<f32>>(reach * reach).unsorted();
        near.visit(|found| best.meet(found.item as i32, found.distance));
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
    fn meet(&mut self, other: i32, distance_squared: f32) {
        if other != self.vehicle && (distance_squared, other as u32) < self.rank {
            self.rank = (distance_squared, other as u32);
        }
    }
}

fn ask(
    all: &Lookahead,
    leaves: impl Iterator<Item = (i32, [f32; 2])>,
    blocker: &mut [i32],
    search: impl Fn(Vec2, &mut Best) + Sync,
) {
    let mut turns: Vec<(i32, Vec2, i32)> =
        leaves.map(|(vehicle, point)| (vehicle, point.into(), -1)).collect();
    // Headings are fetched in a loop of their own, where the cache misses overlap.
    turns
        .par_iter_mut()
        .for_each(|(vehicle, point, _)| *point = all.rule.probe(*point, all.heading[*vehicle as usize]));
    turns.par_iter_mut().for_each(|(vehicle, probe, found)| {
        let mut best = Best { vehicle: *vehicle, rank: (all.rule.radius * all.rule.radius, u32::MAX) };
        search(*probe, &mut best);
        *found = best.rank.1 as i32;
    });
    for (vehicle, _, found) in turns {
        blocker[vehicle as usize] = found;
    }
}
