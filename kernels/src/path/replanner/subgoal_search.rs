//! A* on the subgoal graph, with the two ends of a query linked into it.

use bumpalo::collections::Vec as ArenaVec;
use glam::IVec2;
use swarmbench_engine::{prefetch, vectorised};

use super::{
    landmarks::{Graph, Landmarks},
    link::{Bearings, Link, LinkScan},
    row::Row,
    subgoal_graph::SubgoalGraph,
    units::Units,
};
use crate::path::{
    Arena, Directions, Query, Route,
    cost::STRAIGHT,
    search::{Queue, Records},
};

/// A link raises the estimated total by up to some dozen tiles, which the queue's ring should span.
const BUCKET_WIDTH: u64 = STRAIGHT / 2;

/// What a search notes of a vertex beside its record.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    /// The bearings that may follow the best link to it so far.
    onward: Bearings,
    /// False between queries.
    sees_goal: bool,
}

/// A query in the direction in which it is searched.
struct Trip {
    start: IVec2,
    goal: IVec2,
    goal_row: Row,
}

pub(super) struct SubgoalSearch {
    records: Records,
    open: Queue,
    marks: Vec<Mark>,
    start_scan: LinkScan,
    goal_scan: LinkScan,
    /// Room for the indices of those links of one vertex that are worth following.
    chosen: Vec<u16>,
}

impl SubgoalSearch {
    pub(super) fn new(graph: &SubgoalGraph) -> Self {
        let mut search = Self {
            records: Records::new(0),
            open: Queue::new(BUCKET_WIDTH),
            marks: Vec::new(),
            start_scan: LinkScan::default(),
            goal_scan: LinkScan::default(),
            chosen: Vec::new(),
        };
        search.fit(graph);
        search
    }

    fn fit(&mut self, graph: &SubgoalGraph) {
        if self.marks.len() <= graph.vertex_bound() {
            // With room to spare, since edits add vertices a few at a time.
            self.marks.resize(graph.vertex_bound() * 5 / 4 + 1024, Mark::default());
            self.records.grow(self.marks.len());
        }
    }

    /// The length of a shortest path between two open tiles that some path joins, unless it is too long
    /// for `units`.
    #[inline]
    pub(super) fn plan(
        &mut self,
        graph: &SubgoalGraph,
        query: Query,
        landmarks: &Landmarks,
        units: Units,
        arena: &Arena,
        route: &mut Route,
    ) -> Option<f64> {
        let map = graph.map();
        let directions = map.movement().directions;
        let advance = |route: &mut Route, offset: IVec2| match directions {
            Directions::Four => route.advance_vertical_first(offset),
            Directions::Eight => route.advance(offset),
        };
        if graph.subgoals.is_clear(query.start, query.goal) {
            advance(route, query.goal - query.start);
            return Some(map.length(map.metric().cost(query.goal - query.start)));
        }

        self.fit(graph);
        graph.scan(query.start, Bearings::MAX, &mut self.start_scan);
        graph.scan(query.goal, Bearings::MAX, &mut self.goal_scan);
        let mut is_reversed = false;
        let found = vectorised(
            #[inline(always)]
            || {
                let start_row = row_of(self.start_scan.links(), landmarks);
                let goal_row = row_of(self.goal_scan.links(), landmarks);
                // A landmark behind the goal leads the search along one path. One behind the start
                // rates all ways that lead away from it alike.
                is_reversed = goal_row.most_above(&start_row) > start_row.most_above(&goal_row);
                let mut trip = Trip { start: query.start, goal: query.goal, goal_row };
                if is_reversed {
                    std::mem::swap(&mut self.start_scan, &mut self.goal_scan);
                    trip = Trip { start: query.goal, goal: query.start, goal_row: start_row };
                }
                self.mark_goal_links(true);
                let found = self.search(graph, &trip, landmarks, units, route);
                self.mark_goal_links(false);
                found
            },
        );

        let (last, cost) = found?;
        let counts = units.counts(cost)?;
        let mut turns = ArenaVec::with_capacity_in(64, arena);
        turns.extend(self.records.trace(last).map(|vertex| graph.tile(vertex)));
        if !is_reversed {
            turns.reverse();
        }
        let mut at = query.start;
        for &turn in turns.iter().chain([&query.goal]) {
            advance(route, turn - at);
            at = turn;
        }
        Some(counts.times(map.scale()).length())
    }

    #[inline(always)]
    fn mark_goal_links(&mut self, sees_goal: bool) {
        self.goal_scan.links().iter().for_each(|link| self.marks[link.to as usize].sees_goal = sees_goal);
    }

    /// The last vertex of a shortest path and the path's cost. The first vertex is its own parent.
    #[inline(always)]
    fn search(
        &mut self,
        graph: &SubgoalGraph,
        trip: &Trip,
        landmarks: &Landmarks,
        units: Units,
        route: &mut Route,
    ) -> Option<(u32, u64)> {
        let Self { records, open, marks, start_scan, chosen, .. } = self;
        let Trip { start, goal, goal_row } = *trip;
        let directions = graph.map().movement().directions;
        let scale = units.straight / landmarks.units().straight;
        records.forget();
        open.reset(units.across(goal - start, directions));

        let mut parent = None;
        let mut so_far = 0;
        let mut links = start_scan.links();
        let mut first = 0;
        let mut candidates = links.len();
        let vertices = &graph.vertices[..];
        let bearings = &graph.bearings[..vertices.len()];
        let marks = &mut marks[..vertices.len()];
        loop {
            // Which links go on is hard to predict, so they are gathered without a branch.
            if chosen.len() < candidates {
                chosen.resize(candidates, 0);
            }
            let chosen = &mut chosen[..candidates];
            let mut count = 0;
            for index in first..first + candidates {
                let index = index.min(index.wrapping_sub(links.len()));
                let link = &links[index];
                let to = link.to as usize;
                chosen[count] = index as u16;
                count += usize::from((bearings[to] & link.onward != 0) | marks[to].sees_goal);
                records.prefetch(link.to);
                landmarks.prefetch(link.to);
                prefetch(vertices, to);
            }
            for &index in &chosen[..count] {
                let link = links[usize::from(index)];
                let through = so_far + link.cost(units);
                if records.improve(link.to, through, parent.unwrap_or(link.to), 0) {
                    let next = &vertices[link.to as usize];
                    marks[link.to as usize].onward = link.onward;
                    let by_landmarks =
                        landmarks.row(link.to).estimate(&goal_row, SubgoalGraph::IS_DIRECTED) * scale;
                    prefetch(&next.links, 0);
                    let total = through + by_landmarks.max(units.across(goal - next.tile, directions));
                    open.push(total, link.to);
                }
            }

            let vertex = loop {
                let (_, vertex) = open.pop()?;
                let record = records.get_mut(vertex);
                if record.close() {
                    so_far = record.cost;
                    break vertex;
                }
            };
            route.count_expanded(1);
            let mark = marks[vertex as usize];
            if mark.sees_goal {
                // The estimate of such a vertex is its true cost, so no other can do better.
                return Some((vertex, so_far + units.across(goal - graph.tile(vertex), directions)));
            }
            parent = Some(vertex);
            links = &vertices[vertex as usize].links;
            (first, candidates) = vertices[vertex as usize].links_within(mark.onward);
        }
    }
}

/// The row of a tile that has these `links`.
#[inline(always)]
fn row_of(links: &[Link], landmarks: &Landmarks) -> Row {
    let mut row = Row::FAR;
    for link in links {
        let cost = link.cost(landmarks.units());
        row.lower(landmarks.row(link.to), cost, cost);
    }
    row
}
