//! Estimates from distances to far vertices (after Goldberg and Harrelson), on a graph that changes.
//!
//! An estimate is sound as long as no link raises a distance by more than it costs. The distances need
//! not be true. A new wall therefore needs no repair at all, and a new link needs one only as far as it
//! lowers distances. New walls blunt the estimates, so a lane is filled anew now and then.
//!
//! All such work is held to a multiple of what the latest searches took. A table that would cost more
//! is dropped, and is filled again once searches pay for it.

use glam::IVec2;
use swarmbench_engine::{prefetch, vectorised};

use super::{
    parts::Parts,
    row::{FARTHEST, LANES, Row},
    units::Units,
};
use crate::path::{Map, search::Queue};

/// The table then takes 1 GB.
const MAX_VERTICES: usize = 1 << 24;

/// A repair may visit so many vertices for each that the latest searches expanded, and for each that it
/// starts from.
const VISITS_PER_EXPANSION: usize = 4;
const VISITS_PER_SEED: usize = 16;

/// A lane in use is filled anew when searches have expanded the graph so many times over.
const SEARCHES_PER_REFILL: usize = 32;

/// Edits must also have touched this fraction of the vertices. Where a refill would take longer than a frame's
/// searches, they must have touched as many as there are.
const TOUCHED_DIVISOR: usize = 8;

/// A landmark lies in a part of at least this fraction of the largest.
const PART_DIVISOR: u32 = 8;

/// Where the landmarks aim, in quarters of the map's box. Any first few are spread all around.
const AIMS: [[i32; 2]; LANES] = [
    [0, 0],
    [4, 4],
    [4, 0],
    [0, 4],
    [2, 0],
    [2, 4],
    [0, 2],
    [4, 2],
    [1, 0],
    [3, 4],
    [4, 1],
    [0, 3],
    [3, 0],
    [1, 4],
    [4, 3],
    [0, 1],
];

/// What landmarks are kept on. Each link has a twin that leads back.
pub(super) trait Graph {
    /// Whether twins may differ in cost. A landmark then takes two lanes.
    const IS_DIRECTED: bool;

    fn map(&self) -> &Map;

    /// One more than the highest vertex.
    fn vertex_bound(&self) -> usize;

    /// The number of [`Self::vertices`].
    fn vertex_count(&self) -> usize;

    /// Each vertex in use, with its tile.
    fn vertices(&self) -> impl Iterator<Item = (u32, IVec2)>;

    /// Calls `visit` with the far end of each link from `vertex`, the cost there and the cost back.
    fn for_each_link(&self, vertex: u32, units: Units, visit: impl FnMut(u32, u64, u64));
}

#[derive(Debug)]
pub(super) struct Landmarks {
    /// Empty while no lane is in use. A lane that is not in use is [`FARTHEST`] throughout.
    rows: Vec<Row>,
    units: Units,
    used_lanes: usize,
    /// The lanes that have not been filled since the last edit, and the next to be.
    stale_lanes: usize,
    next_lane: usize,
    /// The expansions of the latest frames, with the older ones fading.
    recent: usize,
    /// The expansions since a lane was last filled.
    credit: usize,
    /// The vertices that edits have touched since then.
    touched: usize,
    queue: Queue,
    is_waiting: Vec<bool>,
    column: Vec<i32>,
}

impl Landmarks {
    /// A table with no lane in use.
    pub(super) fn new() -> Self {
        Self {
            rows: Vec::new(),
            units: Units::FINE,
            used_lanes: 0,
            stale_lanes: 0,
            next_lane: 0,
            recent: 0,
            credit: 0,
            touched: 0,
            queue: Queue::new(1),
            is_waiting: Vec::new(),
            column: Vec::new(),
        }
    }

    pub(super) fn fill_all(&mut self, graph: &impl Graph, parts: &Parts) {
        while self.used_lanes < LANES && self.fill(graph, parts, self.used_lanes) {}
        self.recent = graph.vertex_count() / 2;
    }

    /// The units of the table.
    pub(super) fn units(&self) -> Units {
        self.units
    }

    #[inline(always)]
    pub(super) fn row(&self, vertex: u32) -> &Row {
        self.rows.get(vertex as usize).unwrap_or(&Row::FAR)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, vertex: u32) {
        prefetch(&self.rows, vertex as usize);
    }

    /// Makes the table sound again, where the `fresh` vertices are new, and all new or cheaper links lie
    /// between `seeds`. Searches have `expanded` so many vertices since the last call.
    pub(super) fn repair(
        &mut self,
        graph: &impl Graph,
        parts: &Parts,
        fresh: &[u32],
        seeds: &[u32],
        expanded: usize,
    ) {
        self.recent = expanded.max(self.recent - self.recent / 8);
        if self.used_lanes > 0 {
            if !seeds.is_empty() {
                self.stale_lanes = self.used_lanes;
                self.touched += seeds.len();
            }
            self.fit(graph);
            fresh.iter().for_each(|&vertex| self.rows[vertex as usize] = Row::FAR);
            let visits = VISITS_PER_EXPANSION * self.recent + VISITS_PER_SEED * seeds.len();
            let is_sound = vectorised(
                #[inline(always)]
                || self.lower(graph, seeds, visits),
            );
            if !is_sound {
                self.drop_lanes();
            }
        }
        self.spend(graph, parts, expanded);
    }

    /// Fills the lanes that the searches have paid for.
    fn spend(&mut self, graph: &impl Graph, parts: &Parts, expanded: usize) {
        let price = graph.vertex_count().max(graph.vertex_bound() / 8).max(1);
        self.credit = (self.credit + expanded).min(price * SEARCHES_PER_REFILL);
        // Saved credit must not make one frame many times as long as the others.
        let mut lanes = (expanded / price).max(usize::from(expanded * VISITS_PER_EXPANSION >= price));
        let is_worth_a_refill = match expanded >= price {
            true => self.touched >= price / TOUCHED_DIVISOR,
            false => lanes > 0 && self.touched >= price,
        };
        if self.used_lanes < LANES {
            while lanes > 0
                && self.credit >= price
                && self.used_lanes < LANES
                && self.fill(graph, parts, self.used_lanes)
            {
                lanes -= 1;
                self.credit -= price;
            }
        } else if is_worth_a_refill && self.stale_lanes > 0 && self.credit == price * SEARCHES_PER_REFILL {
            self.fill(graph, parts, self.next_lane);
            self.next_lane = (self.next_lane + 1) % LANES;
            self.stale_lanes = self.stale_lanes.saturating_sub(1);
            self.credit = 0;
            self.touched = 0;
        }
    }

    fn drop_lanes(&mut self) {
        self.rows.clear();
        self.is_waiting.clear();
        self.used_lanes = 0;
        self.stale_lanes = 0;
    }

    fn fit(&mut self, graph: &impl Graph) {
        if self.rows.capacity() < graph.vertex_bound() {
            // With room to spare, since edits add vertices a few at a time.
            self.rows.reserve_exact(graph.vertex_bound() * 9 / 8 - self.rows.len());
        }
        self.rows.resize(graph.vertex_bound(), Row::FAR);
        self.is_waiting.resize(graph.vertex_bound(), false);
    }

    /// Lowers all lanes at once, outwards from `seeds`. It says whether it ended within so many `visits`.
    #[inline(always)]
    fn lower(&mut self, graph: &impl Graph, seeds: &[u32], mut visits: usize) -> bool {
        let Self { rows, queue, is_waiting, units, .. } = self;
        queue.reset_to_width(0, units.straight);
        for &seed in seeds {
            is_waiting[seed as usize] = true;
            queue.push(0, seed);
        }
        while let Some((so_far, vertex)) = queue.pop() {
            if !std::mem::take(&mut is_waiting[vertex as usize]) {
                continue;
            }
            let Some(left) = visits.checked_sub(1) else { return false };
            visits = left;
            let from = rows[vertex as usize];
            graph.for_each_link(
                vertex,
                *units,
                #[inline(always)]
                |next, there, back| {
                    if rows[next as usize].lower(&from, there, back) {
                        is_waiting[next as usize] = true;
                        queue.push(so_far + there, next);
                    }
                },
            );
        }
        true
    }

    /// Gives `lane`, which is in use or the first that is not, true distances. It says whether the graph
    /// can have landmarks.
    fn fill<G: Graph>(&mut self, graph: &G, parts: &Parts, lane: usize) -> bool {
        if graph.vertex_bound() > MAX_VERTICES {
            return false;
        }
        let aim = AIMS[if G::IS_DIRECTED { lane / 2 } else { lane }];
        let Some(landmark) = nearest(graph, parts, graph.map().size() * IVec2::from(aim) / 4) else {
            return false;
        };
        if !self.measure(graph, landmark, G::IS_DIRECTED && lane % 2 == 1) && self.units == Units::FINE {
            self.units = Units::COARSE;
            self.drop_lanes();
            return self.fill(graph, parts, 0);
        }
        self.fit(graph);
        self.rows.iter_mut().zip(&self.column).for_each(|(row, &distance)| row.0[lane] = distance);
        self.used_lanes = self.used_lanes.max(lane + 1);
        true
    }

    /// Writes the distances from `landmark`, or `towards` it, to the column. It says whether all fit.
    fn measure(&mut self, graph: &impl Graph, landmark: u32, towards: bool) -> bool {
        let Self { column, queue, units, .. } = self;
        column.clear();
        column.resize(graph.vertex_bound(), FARTHEST);
        column[landmark as usize] = 0;
        queue.reset_to_width(0, units.straight / 4);
        queue.push(0, landmark);
        let mut longest = 0;
        while let Some((so_far, vertex)) = queue.pop() {
            if so_far > column[vertex as usize] as u64 {
                continue;
            }
            graph.for_each_link(vertex, *units, |next, there, back| {
                let through = so_far + if towards { back } else { there };
                longest = longest.max(through);
                if through < column[next as usize] as u64 {
                    column[next as usize] = through as i32;
                    queue.push(through, next);
                }
            });
        }
        longest < FARTHEST as u64
    }
}

/// The vertex of a large part that is nearest to `aim`.
fn nearest(graph: &impl Graph, parts: &Parts, aim: IVec2) -> Option<u32> {
    let least_size = parts.largest_size() / PART_DIVISOR;
    let vertices =
        graph.vertices().filter(|&(_, tile)| parts.size_at(graph.map().grid_node(tile)) >= least_size);
    let nearest = vertices.min_by_key(|(_, tile)| tile.as_i64vec2().distance_squared(aim.as_i64vec2()));
    nearest.map(|(vertex, _)| vertex)
}
