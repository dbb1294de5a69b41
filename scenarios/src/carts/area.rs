//! What vehicles change at their points: a whole factory's share of it, or a part for one thread.

use std::ops::{Add, Index, IndexMut};

use swarmbench_engine::prefetch;

use super::{
    factory::{ContainerState, Factory, PointState, Signal},
    routes::Routes,
    vehicle::Passage,
};

/// Some points, with their lanes and containers.
pub(super) struct Area<'a> {
    pub(super) routes: &'a Routes,
    pub(super) signals: &'a [Signal],
    pub(super) now: u32,
    pub(super) point_states: Part<'a, PointState>,
    pub(super) last_entered: Part<'a, Option<Passage>>,
    pub(super) container_states: Part<'a, ContainerState>,
    pub(super) counts: VisitCounts,
}

/// The first point, lane and container of an area.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AreaStart {
    pub(super) point: u32,
    pub(super) lane: u32,
    pub(super) container: u32,
}

/// What is counted at the points.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct VisitCounts {
    pub(super) deliveries: u64,
    pub(super) redirects: u64,
}

/// A run of one of the factory's lists, indexed as the whole list is.
pub(super) struct Part<'a, T> {
    first: u32,
    items: &'a mut [T],
}

impl Factory {
    /// Runs `work` on the whole factory as one area, and keeps what it counts.
    pub(super) fn with_area(&mut self, work: impl FnOnce(&mut Area)) {
        let mut area = Area {
            routes: &self.routes,
            signals: &self.signals,
            now: self.now,
            point_states: Part { first: 0, items: &mut self.point_states },
            last_entered: Part { first: 0, items: &mut self.last_entered },
            container_states: Part { first: 0, items: &mut self.container_states },
            counts: VisitCounts::default(),
        };
        work(&mut area);
        self.counters.deliveries += area.counts.deliveries;
        self.counters.redirects += area.counts.redirects;
    }
}

impl Area<'_> {
    /// Runs `work` on what lies before `start` and on the rest, and keeps what it counts.
    pub(super) fn split(&mut self, start: AreaStart, work: impl FnOnce(&mut Area, &mut Area)) {
        let (points_before, points_after) = self.point_states.split(start.point);
        let (lanes_before, lanes_after) = self.last_entered.split(start.lane);
        let (containers_before, containers_after) = self.container_states.split(start.container);
        let area = |point_states, last_entered, container_states| Area {
            routes: self.routes,
            signals: self.signals,
            now: self.now,
            point_states,
            last_entered,
            container_states,
            counts: VisitCounts::default(),
        };
        let mut before = area(points_before, lanes_before, containers_before);
        let mut after = area(points_after, lanes_after, containers_after);
        work(&mut before, &mut after);
        self.counts = self.counts + before.counts + after.counts;
    }
}

impl Add for VisitCounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { deliveries: self.deliveries + other.deliveries, redirects: self.redirects + other.redirects }
    }
}

impl<T> Part<'_, T> {
    /// Starts loading an item, which may straddle two cache lines.
    #[inline(always)]
    pub(super) fn prefetch(&self, index: u32) {
        let index = (index - self.first) as usize;
        prefetch(self.items, index);
        prefetch(self.items, index + 1);
    }

    fn split(&mut self, index: u32) -> (Part<'_, T>, Part<'_, T>) {
        let (before, after) = self.items.split_at_mut((index - self.first) as usize);
        (Part { first: self.first, items: before }, Part { first: index, items: after })
    }
}

impl<T> Index<u32> for Part<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.items[(index - self.first) as usize]
    }
}

impl<T> IndexMut<u32> for Part<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[(index - self.first) as usize]
    }
}
