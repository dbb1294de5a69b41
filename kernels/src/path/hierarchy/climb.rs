//! A query: A* up the hierarchy from both ends, to meet below the core or across it.
//!
//! The estimate matters on noisy open ground, where every direction is as good as a highway and a
//! blind climb reaches half of the core.

use std::sync::Arc;

use bumpalo::collections::Vec as ArenaVec;
use glam::IVec2;

use super::{BACK, Hierarchy, THERE};
use crate::path::{
    Arena, Directions, Route,
    cost::{NEVER, STRAIGHT},
    search::Queue,
};

/// The two ends of a query. The start's climb goes along links, and the goal's against them.
pub(in crate::path) const START: usize = THERE;
pub(in crate::path) const GOAL: usize = BACK;

const NO_PARENT: u32 = u32::MAX;

/// The best known ways to one vertex, from the start and from the goal.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Label {
    costs: [u64; 2],
    parents: [u32; 2],
    /// A copy, so that the estimate costs no second cache miss.
    tile: IVec2,
}

/// Where the two climbs of a shortest path join.
#[derive(Clone, Copy)]
pub(in crate::path) struct Meeting {
    pub(in crate::path) cost: u64,
    /// The highest vertex of each climb. They differ only in the core.
    tops: [u32; 2],
}

/// A vertex of the core that one climb has reached.
#[derive(Clone, Copy)]
struct CoreEntry {
    /// Counted from the first of the core.
    vertex: u32,
    cost: u64,
}

/// One thread's memory for queries.
pub(in crate::path) struct Climb {
    /// The tiles of the hierarchy that the labels were made for.
    tiles: Arc<[IVec2]>,
    labels: Vec<Label>,
    reached: Vec<u32>,
    /// Both climbs share it, as `2 × vertex + end`.
    open: Queue,
    ends: [IVec2; 2],
}

impl Default for Climb {
    fn default() -> Self {
        Self {
            tiles: Arc::default(),
            labels: Vec::new(),
            reached: Vec::new(),
            open: Queue::new(STRAIGHT),
            ends: [IVec2::ZERO; 2],
        }
    }
}

impl Climb {
    /// Makes new labels, unless they were made for this hierarchy.
    #[inline]
    pub(in crate::path) fn fit<const WAYS: usize>(&mut self, hierarchy: &Hierarchy<WAYS>) {
        if !Arc::ptr_eq(&self.tiles, &hierarchy.tiles) {
            let label = |&tile| Label { costs: [NEVER; 2], parents: [NO_PARENT; 2], tile };
            self.labels = hierarchy.tiles.iter().map(label).collect();
            self.tiles = Arc::clone(&hierarchy.tiles);
            self.reached.clear();
        }
    }

    /// Forgets the last query. Here and below, `estimate` is a lower bound on the cost of an offset.
    #[inline]
    pub(in crate::path) fn start(&mut self, ends: [IVec2; 2], estimate: impl Fn(IVec2) -> u64) {
        self.reached.drain(..).for_each(|vertex| self.labels[vertex as usize].costs = [NEVER; 2]);
        self.open.reset(estimate(ends[GOAL] - ends[START]));
        self.ends = ends;
    }

    /// Lets the path leave the start, or reach the goal, directly by `vertex`.
    #[inline]
    pub(in crate::path) fn seed(
        &mut self,
        end: usize,
        vertex: u32,
        cost: u64,
        estimate: impl Fn(IVec2) -> u64,
    ) {
        self.relax(end, vertex, cost, NO_PARENT, NEVER, estimate);
    }

    #[inline]
    fn relax(
        &mut self,
        end: usize,
        vertex: u32,
        cost: u64,
        parent: u32,
        best: u64,
        estimate: impl Fn(IVec2) -> u64,
    ) {
        let label = &mut self.labels[vertex as usize];
        if cost < label.costs[end] {
            label.costs[end] = cost;
            label.parents[end] = parent;
            self.reached.push(vertex);
            let total = cost + estimate(self.ends[1 - end] - label.tile);
            if total < best {
                self.open.push(total, 2 * vertex + end as u32);
            }
        }
    }

    /// The shortest path between the seeds of the two ends, which costs `NEVER` if there is none.
    #[inline]
    pub(in crate::path) fn meet<const WAYS: usize>(
        &mut self,
        hierarchy: &Hierarchy<WAYS>,
        estimate: impl Fn(IVec2) -> u64,
        arena: &Arena,
        route: &mut Route,
    ) -> Meeting {
        route.queued += self.reached.len() as u64;
        let base = hierarchy.core_base();
        let mut entries = [(); 2].map(|()| ArenaVec::<CoreEntry>::with_capacity_in(64, arena));
        let mut best = Meeting { cost: NEVER, tops: [0; 2] };
        while let Some((total, item)) = self.open.pop().filter(|&(total, _)| total < best.cost) {
            let vertex = item / 2;
            let end = item as usize % 2;
            let label = self.labels[vertex as usize];
            let cost = label.costs[end];
            if total > cost + estimate(self.ends[1 - end] - label.tile) {
                continue;
            }
            route.count_expanded(1);
            if let Some(entry) = vertex.checked_sub(base) {
                let row = hierarchy.core.costs_to(entry);
                // The cost between this entry and the end whose climb reached `other`.
                let through = |other_end: usize, other: &CoreEntry| match WAYS == 1 || other_end == START {
                    true => other.cost + row[other.vertex as usize],
                    false => other.cost + hierarchy.core.costs_to(other.vertex)[entry as usize],
                };
                let least =
                    |end: usize| entries[end].iter().map(|other| through(end, other)).min().unwrap_or(NEVER);
                // An entry that an earlier one reaches as cheaply through the core adds nothing.
                if least(end) <= cost {
                    continue;
                }
                let rest = least(1 - end);
                if cost + rest < best.cost {
                    let other = entries[1 - end].iter().find(|other| through(1 - end, other) == rest);
                    best.tops[1 - end] = base + other.expect("the least is one of these").vertex;
                    best.tops[end] = vertex;
                    best.cost = cost + rest;
                }
                entries[end].push(CoreEntry { vertex: entry, cost });
                continue;
            }
            if cost + label.costs[1 - end] < best.cost {
                best = Meeting { cost: cost + label.costs[1 - end], tops: [vertex; 2] };
            }
            let links = hierarchy.upward(vertex);
            route.lookups += links.len() as u64;
            // A vertex that is cheaper to reach from above is on no shortest climb.
            if links.iter().any(|link| self.labels[link.to as usize].costs[end] + link.cost(1 - end) < cost) {
                continue;
            }
            for link in links {
                self.relax(end, link.to, cost + link.cost(end), vertex, best.cost, &estimate);
            }
        }
        best
    }

    /// Writes the path of a meeting. It goes diagonally first from each end to that end's seed.
    pub(in crate::path) fn write_path<const WAYS: usize>(
        &self,
        hierarchy: &Hierarchy<WAYS>,
        meeting: Meeting,
        arena: &Arena,
        route: &mut Route,
    ) {
        let tops = meeting.tops;
        let descent = |end: usize| {
            let parent = move |&vertex: &u32| {
                Some(self.labels[vertex as usize].parents[end]).filter(|&p| p != NO_PARENT)
            };
            std::iter::successors(Some(tops[end]), parent)
        };
        let mut ascent = ArenaVec::from_iter_in(descent(START), arena);
        let mut at = ascent.pop().unwrap_or(tops[START]);
        hierarchy.write_direct(hierarchy.tile(at) - self.ends[START], route);
        for &upper in ascent.iter().rev() {
            hierarchy.write_link(at, upper, hierarchy.via(at, upper, THERE), route);
            at = upper;
        }
        if at != tops[GOAL] {
            hierarchy.core.write_path(at - hierarchy.core_base(), tops[GOAL] - hierarchy.core_base(), route);
            at = tops[GOAL];
        }
        for lower in descent(GOAL).skip(1) {
            hierarchy.write_link(at, lower, hierarchy.via(lower, at, BACK), route);
            at = lower;
        }
        let rest = self.ends[GOAL] - hierarchy.tile(at);
        match hierarchy.directions {
            Directions::Eight => route.advance_straight_first(rest),
            Directions::Four => route.advance_vertical_first(rest),
        }
    }
}
