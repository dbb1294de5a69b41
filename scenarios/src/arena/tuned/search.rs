//! The nearest point for 64 seekers at once.
//!
//! The seekers stand close together, so about the same points are in sight of each. Every such point is put
//! to all of them, a register at a time, which takes less than building a grid would.

use std::hint::select_unpredictable;

use glam::{Vec2, vec2};
use swarmbench_engine::{ones, vectorised};

use super::{
    block::{LANES, Lanes},
    bounds::Bounds,
    box_tree::BoxTree,
};
use crate::{
    arena::{body::NOBODY, look::SLACK},
    scenario::bits::set_of,
};

/// The points that are collected before they are offered. An area seldom holds more.
const MOST_WAITING: usize = 8 * LANES;

/// The seekers that meet the points together. Half of them see fewer points than all, and stay in registers.
const HALF: usize = LANES / 2;

#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Search {
    x: Lanes<f32>,
    y: Lanes<f32>,
    /// A point counts for a seeker if its kinds and these have a bit in common.
    wanted: Lanes<u32>,
    /// The squared distance that a point must be below.
    limit: Lanes<f32>,
    nearest: Lanes<u32>,
    /// Around the seekers, and the longest of their radii.
    bounds: Bounds,
    radius: f32,
}

impl Search {
    /// A search with no seekers.
    #[inline(always)]
    pub(super) const fn new() -> Self {
        Self {
            x: [0.0; LANES],
            y: [0.0; LANES],
            wanted: [0; LANES],
            limit: [0.0; LANES],
            nearest: [NOBODY; LANES],
            bounds: Bounds::EMPTY,
            radius: 0.0,
        }
    }

    /// Puts a seeker in `lane`.
    #[inline(always)]
    pub(super) fn seek(&mut self, lane: usize, position: Vec2, radius: f32, wanted: u16) {
        self.x[lane] = position.x;
        self.y[lane] = position.y;
        self.wanted[lane] = wanted.into();
        // A point at the very radius counts. One more in the bits is the next float up.
        self.limit[lane] = f32::from_bits((radius * radius).to_bits() + 1);
        self.bounds.cover(position);
        self.radius = if radius > self.radius { radius } else { self.radius };
    }

    /// Searches `points`, whose blocks are in `tree`. Of points that are as near, the first wins.
    #[inline(always)]
    pub(super) fn run(&mut self, points: &[Vec2], tree: &BoxTree, kinds_of: impl Fn(usize) -> u16) {
        let area = self.bounds.widened(self.radius + SLACK);
        let blocks = points.as_chunks::<LANES>().0;
        let mut ids = [0; MOST_WAITING];
        let mut waiting = 0;
        let mut offer_all = |ids: &mut [u32]| {
            // A short loop of its own, so that its cache misses overlap. It drops the points of no kind.
            let mut kinds = [0; MOST_WAITING];
            let mut kept = 0;
            for nth in 0..ids.len() {
                let id = ids[nth];
                ids[kept] = id;
                kinds[kept] = kinds_of(id as usize);
                kept += usize::from(kinds[kept] != 0);
            }
            self.offer(&ids[..kept], &kinds, points);
        };
        vectorised(
            #[inline(always)]
            || {
                tree.for_each_block(
                    area,
                    #[inline(always)]
                    |block| {
                        let mut is_in_area = [0; LANES];
                        for (flag, &point) in is_in_area.iter_mut().zip(&blocks[block]) {
                            *flag = area.holds(point).into();
                        }
                        for lane in ones(set_of(&is_in_area)) {
                            ids[waiting] = (block * LANES + lane) as u32;
                            waiting += 1;
                        }
                        if waiting + LANES > MOST_WAITING {
                            offer_all(&mut ids[..waiting]);
                            waiting = 0;
                        }
                    },
                );
            },
        );
        offer_all(&mut ids[..waiting]);
    }

    /// Puts the `points` with these `ids` and `kinds` to every seeker that might see them.
    #[inline(never)]
    fn offer(&mut self, ids: &[u32], kinds: &[u16], points: &[Vec2]) {
        vectorised(
            #[inline(always)]
            || {
                for half in 0..LANES / HALF {
                    self.offer_to_half(half, ids, kinds, points);
                }
            },
        );
    }

    #[inline(always)]
    fn offer_to_half(&mut self, half: usize, ids: &[u32], kinds: &[u16], points: &[Vec2]) {
        let x = self.x.as_chunks::<HALF>().0[half];
        let y = self.y.as_chunks::<HALF>().0[half];
        let wanted = self.wanted.as_chunks::<HALF>().0[half];
        let seekers = (0..HALF).filter(|&lane| wanted[lane] != 0).map(|lane| vec2(x[lane], y[lane]));
        let area = Bounds::of(seekers).widened(self.radius + SLACK);
        let mut in_area = [0_u16; MOST_WAITING + 1];
        let mut count = 0;
        for (nth, &id) in (0..).zip(ids) {
            in_area[count] = nth;
            count += usize::from(area.holds(points[id as usize]));
        }

        let mut limit = self.limit.as_chunks::<HALF>().0[half];
        let mut nearest = self.nearest.as_chunks::<HALF>().0[half];
        for nth in in_area[..count].iter().map(|&nth| usize::from(nth)) {
            let id = ids[nth];
            let kinds = u32::from(kinds[nth]);
            let point = points[id as usize];
            for lane in 0..HALF {
                let dx = point.x - x[lane];
                let dy = point.y - y[lane];
                let distance_squared = dx * dx + dy * dy;
                let is_nearer = (distance_squared < limit[lane]) & (wanted[lane] & kinds != 0);
                limit[lane] = select_unpredictable(is_nearer, distance_squared, limit[lane]);
                nearest[lane] = select_unpredictable(is_nearer, id, nearest[lane]);
            }
        }
        self.limit.as_chunks_mut::<HALF>().0[half] = limit;
        self.nearest.as_chunks_mut::<HALF>().0[half] = nearest;
    }

    /// What the seeker in `lane` found, if there is one.
    #[inline(always)]
    pub(super) fn nearest(&self, lane: usize) -> Option<u32> {
        Some(self.nearest[lane]).filter(|&id| id != NOBODY)
    }
}
