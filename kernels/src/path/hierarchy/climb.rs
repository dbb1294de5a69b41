//! A query: A* up the hierarchy from both ends, to meet below the core or across it.
//!
//! The estimate matters on noisy open ground, where every direction is as good as a highway and a
//! blind climb reaches half of the core.

use bumpalo::{Bump, collections::Vec as ArenaVec};
use glam::IVec2;

use super::Hierarchy;
use crate::path::{
    Route,
    cost::{NEVER, STRAIGHT},
    search::Queue,
};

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

/// One thread's memory for queries. Throughout, end 0 is the start and end 1 the goal.
pub(in crate::path) struct Climb {
    labels: Vec<Label>,
    reached: Vec<u32>,
    /// Both climbs share it, as `2 × vertex + end`.
    open: Queue,
    ends: [IVec2; 2],
}

impl Climb {
    pub(in crate::path) fn new(hierarchy: &Hierarchy) -> Self {
        let label = |&tile| Label { costs: [NEVER; 2], parents: [NO_PARENT; 2], tile };
        let labels = hierarchy.tiles.iter().map(label).collect();
        Self { labels, reached: Vec::new(), open: Queue::new(STRAIGHT), ends: [IVec2::ZERO; 2] }
    }

    /// Forgets the last query. Here and below, `estimate` is a lower bound on the cost of an offset.
    #[inline]
    pub(in crate::path) fn start(&mut self, ends: [IVec2; 2], estimate: impl Fn(IVec2) -> u64) {
        self.reached.drain(..).for_each(|vertex| self.labels[vertex as usize].costs = [NEVER; 2]);
        self.open.reset(estimate(ends[1] - ends[0]));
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
            (label.costs[end], label.parents[end]) = (cost, parent);
            self.reached.push(vertex);
            let total = cost + estimate(self.ends[1 - end] - label.tile);
            if total < best {
                self.open.push(total, 2 * vertex + end as u32);
            }
        }
    }

    /// The shortest path between the seeds of the two ends, which costs `NEVER` if there is none.
    #[inline]
    pub(in crate::path) fn meet(
        &mut self,
        hierarchy: &Hierarchy,
        estimate: impl Fn(IVec2) -> u64,
        arena: &Bump,
        route: &mut Route,
    ) -> Meeting {
        let base = hierarchy.core_base();
        let mut entries = [(); 2].map(|()| ArenaVec::<(u32, u64)>::with_capacity_in(64, arena));
        let mut best = Meeting { cost: NEVER, tops: [0; 2] };
        while let Some((total, item)) = self.open.pop().filter(|&(total, _)| total < best.cost) {
            let (vertex, end) = (item / 2, item as usize % 2);
            let label = self.labels[vertex as usize];
            let cost = label.costs[end];
            if total > cost + estimate(self.ends[1 - end] - label.tile) {
                continue;
            }
            route.count_expanded(1);
            if let Some(entry) = vertex.checked_sub(base) {
                let row = hierarchy.core.costs(entry);
                let through = |&(other, climbed): &(u32, u64)| row[other as usize] + climbed;
                // An entry that an earlier one reaches as cheaply through the core adds nothing.
                if entries[end].iter().map(through).min().is_some_and(|c| c <= cost) {
                    continue;
                }
                let rest = entries[1 - end].iter().map(through).min().unwrap_or(NEVER);
                if cost + rest < best.cost {
                    let other = entries[1 - end].iter().find(|other| through(other) == rest);
                    best.tops[1 - end] = base + other.expect("the least is one of these").0;
                    (best.cost, best.tops[end]) = (cost + rest, vertex);
                }
                entries[end].push((entry, cost));
                continue;
            }
            if cost + label.costs[1 - end] < best.cost {
                best = Meeting { cost: cost + label.costs[1 - end], tops: [vertex; 2] };
            }
            let links = hierarchy.upward(vertex);
            // A vertex that is cheaper to reach from above is on no shortest climb.
            if links.iter().any(|link| self.labels[link.to as usize].costs[end] + link.cost < cost) {
                continue;
            }
            for link in links {
                self.relax(end, link.to, cost + link.cost, vertex, best.cost, &estimate);
            }
        }
        best
    }

    /// Writes the path of a meeting. It goes diagonally first from each end to that end's seed.
    pub(in crate::path) fn write_path(
        &self,
        hierarchy: &Hierarchy,
        meeting: Meeting,
        arena: &Bump,
        route: &mut Route,
    ) {
        let tops = meeting.tops;
        let descent = |end: usize| {
            let parent = move |&vertex: &u32| {
                Some(self.labels[vertex as usize].parents[end]).filter(|&p| p != NO_PARENT)
            };
            std::iter::successors(Some(tops[end]), parent)
        };
        let mut ascent = ArenaVec::from_iter_in(descent(0), arena);
        let mut at = ascent.pop().unwrap_or(tops[0]);
        route.advance(hierarchy.tile(at) - self.ends[0]);
        for &upper in ascent.iter().rev() {
            hierarchy.write_link(at, upper, hierarchy.via(at, upper), route);
            at = upper;
        }
        if at != tops[1] {
            hierarchy.core.write_path(at - hierarchy.core_base(), tops[1] - hierarchy.core_base(), route);
            at = tops[1];
        }
        for lower in descent(1).skip(1) {
            hierarchy.write_link(at, lower, hierarchy.via(lower, at), route);
            at = lower;
        }
        route.advance_straight_first(self.ends[1] - hierarchy.tile(at));
    }
}
