//! Jump point search: A* whose only nodes are the jump points that [`Jumps`] finds.

use bumpalo::collections::Vec as ArenaVec;
use glam::IVec2;

use super::{
    Arena, Directions, Edit, Map, MapError, Planner, Query, Repair, Route, Space, Trip, astar,
    cost::{Metric, STRAIGHT},
    jumps::{Jumps, Reached, Scan},
    leg::{DOWN, LEFT, RIGHT, STEPS, UP},
    search::{Queue, Records},
};

/// A jump raises the estimated total by up to some dozen tiles, which the ring should span.
const BUCKET_WIDTH: u64 = STRAIGHT / 4;

/// Its set-up is a few passes over the map's bits, and an [edit](Repair) patches a few dozen of them.
/// While edits leave the tiles with different weights, it searches as [`AStar`](super::AStar) does.
#[derive(Clone, Debug)]
pub struct JumpPoints {
    jumps: Jumps,
}

impl JumpPoints {
    /// A planner for `map`, or `None` unless it is a grid on which all tiles cost the same.
    pub fn new(map: &Map) -> Option<Self> {
        Jumps::new(map).map(Self::over)
    }

    /// As [`Planner::plan`] between two open tiles, after a look whether the goal is in plain sight.
    /// That is far cheaper than the scans of a search, which go in all directions.
    pub(super) fn look_or_plan(
        &self,
        query: Query,
        scratch: &mut Scratch,
        arena: &Arena,
        route: &mut Route,
    ) -> Option<f64> {
        let map = &self.jumps.map;
        if map.movement().directions == Directions::Eight
            && let Some(cost) = self.jumps.write_if_in_sight(query.start, query.goal, route)
        {
            return Some(map.length(cost));
        }
        self.plan(query, scratch, arena, route)
    }

    pub(super) fn map(&self) -> &Map {
        &self.jumps.map
    }

    pub(super) fn over(jumps: Jumps) -> Self {
        Self { jumps }
    }
}

pub struct Scratch {
    records: Records,
    open: Queue,
    /// Taken when the grid first has weights.
    weighted: Option<astar::Scratch>,
}

impl Planner for JumpPoints {
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch {
            records: Records::new(self.jumps.map.node_count()),
            open: Queue::new(BUCKET_WIDTH),
            weighted: None,
        }
    }

    fn plan(&self, query: Query, scratch: &mut Scratch, arena: &Arena, route: &mut Route) -> Option<f64> {
        let map = self.map();
        if !map.is_plain_grid() {
            let trip = Trip::new(map, query)?;
            let scratch = scratch.weighted.get_or_insert_with(|| astar::Scratch::new(map));
            return scratch.plan(map, trip, |node| trip.estimate(node), arena, route);
        }
        match map.movement().directions {
            Directions::Four => self.search::<true>(query, scratch, arena, route),
            Directions::Eight => self.search::<false>(query, scratch, arena, route),
        }
    }
}

impl Repair for JumpPoints {
    fn edit(&mut self, edits: &[Edit]) -> Result<(), MapError> {
        edits.iter().try_for_each(|&edit| self.jumps.edit(edit))
    }
}

impl JumpPoints {
    /// `FOUR` says whether the map has four directions.
    fn search<const FOUR: bool>(
        &self,
        query: Query,
        scratch: &mut Scratch,
        arena: &Arena,
        route: &mut Route,
    ) -> Option<f64> {
        let jumps = &self.jumps;
        let map = &jumps.map;
        let start = map.node(query.start)?;
        let goal = map.node(query.goal)?;
        if start == goal {
            return Some(0.0);
        }
        scratch.records.grow(map.node_count());
        scratch.records.forget();
        scratch.records.improve(start, 0, start, 0);
        scratch.open.reset(map.metric().cost(query.goal - query.start));
        let mut successors =
            Successors::<FOUR> { jumps, scratch, goal: query.goal, parent: start, scans: 0, queued: 0 };
        let from = Reached { tile: query.start, node: start, cost: 0 };
        match FOUR {
            true => jumps.all_around_four(from, &mut successors),
            false => jumps.all_around(from, &mut successors),
        }
        loop {
            route.lookups += std::mem::take(&mut successors.scans);
            route.queued += std::mem::take(&mut successors.queued);
            let Scratch { records, open, .. } = successors.scratch;
            let (_, node) = open.pop()?;
            let record = records.get_mut(node);
            if !record.close() {
                continue;
            }
            let from = Reached { tile: map.tile(node), node, cost: record.cost };
            let heading = record.heading();
            if node == goal {
                let turns = ArenaVec::from_iter_in(records.trace(goal).map(|node| map.tile(node)), arena);
                for offset in turns.windows(2).rev().map(|pair| pair[0] - pair[1]) {
                    match FOUR {
                        true => route.advance_vertical_first(offset),
                        false => route.advance(offset),
                    }
                }
                return Some(map.length(from.cost));
            }
            route.count_expanded(1);
            successors.parent = node;
            // Each arm is compiled for its own constant heading.
            match heading {
                RIGHT if FOUR => jumps.onward_four(from, RIGHT, &mut successors),
                _ if FOUR => jumps.onward_four(from, LEFT, &mut successors),
                UP => jumps.onward(from, UP, &mut successors),
                RIGHT => jumps.onward(from, RIGHT, &mut successors),
                DOWN => jumps.onward(from, DOWN, &mut successors),
                _ => jumps.onward(from, LEFT, &mut successors),
            }
        }
    }
}

/// Queues what the scans from `parent` find. The tiles from which scans branch are never queued.
struct Successors<'a, const FOUR: bool> {
    jumps: &'a Jumps,
    scratch: &'a mut Scratch,
    goal: IVec2,
    parent: u32,
    scans: u64,
    queued: u64,
}

impl<const FOUR: bool> Scan for Successors<'_, FOUR> {
    #[inline(always)]
    fn stopped(&mut self, from: Reached, direction: usize, mut steps: u32) {
        self.scans += 1;
        let to_goal = self.goal - from.tile;
        if to_goal.perp_dot(STEPS[direction]) == 0 {
            // A goal behind the scan wraps to a huge number.
            steps = steps.min(to_goal.dot(STEPS[direction]) as u32);
        }
        if let Some(stop) = self.jumps.land(from, direction, steps)
            && self.scratch.records.improve(stop.node, stop.cost, self.parent, direction)
        {
            self.queued += 1;
            let metric = if FOUR { Metric::MANHATTAN } else { Metric::OCTILE };
            self.scratch.open.push(stop.cost + metric.cost(self.goal - stop.tile), stop.node);
        }
    }
}
