//! What we would ship for a map that changes every frame.

mod landmarks;
mod link;
mod parts;
mod row;
mod subgoal_graph;
mod subgoal_search;
mod tile_graph;
mod tile_search;
mod trial;
mod units;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use self::{
    landmarks::{Graph, Landmarks},
    parts::Parts,
    subgoal_graph::SubgoalGraph,
    subgoal_search::SubgoalSearch,
    tile_graph::TileGraph,
    tile_search::TileSearch,
    units::Units,
};
use super::{
    AStar, Arena, Edit, JumpPoints, Map, MapError, Planner, Query, Repair, Route, Trip, astar, jump_points,
};

/// Setting up a method for so many nodes of a map takes about as long as two expansions.
const NODES_PER_EXPANSION: usize = 16;

/// Shortest paths on a map that changes: A* with landmarks, on the subgoal graph of a plain grid or on
/// the tiles of a weighted one. Labels of connected parts answer a query with no path at once.
///
/// [`Repair::edit`] relinks the subgoals in sight of each edit, and relabels the smaller side of a cut.
/// What it spends on the landmarks is held to a few times the work of the latest frames' searches.
/// Where a plain grid is so open that its graph would not pay, it keeps the labels and searches as
/// [`JumpPoints`] does. In Screeps rooms it is [`AStar`].
#[derive(Debug)]
pub struct Replanner {
    method: Method,
    /// Empty for Screeps rooms.
    parts: Parts,
    landmarks: Landmarks,
    /// The searches since the last edit, and the vertices that they expanded. No sum depends on their order.
    searches: AtomicUsize,
    expanded: AtomicUsize,
    /// Whether the subgoal graph has proved too dense to keep.
    is_dense: bool,
    lists: EditLists,
}

#[derive(Debug)]
enum Method {
    Subgoals(Box<SubgoalGraph>),
    JumpPoints(Box<JumpPoints>),
    Tiles(TileGraph),
    Rooms(AStar),
}

/// Working memory for one call of [`Repair::edit`].
#[derive(Debug, Default)]
struct EditLists {
    /// The nodes whose weight may change.
    changed: Vec<u32>,
    fresh: Vec<u32>,
    seeds: Vec<u32>,
}

impl Method {
    /// The subgoal graph of a plain grid, unless it is too dense.
    fn with_subgoals(map: &Map) -> Option<Self> {
        SubgoalGraph::new(map).map(|graph| Self::Subgoals(Box::new(graph)))
    }

    fn without_subgoals(map: &Map) -> Self {
        match JumpPoints::new(map) {
            Some(planner) => Self::JumpPoints(Box::new(planner)),
            None if map.is_grid() => Self::Tiles(TileGraph { map: map.clone() }),
            None => Self::Rooms(AStar::new(map)),
        }
    }
}

impl Replanner {
    /// Sets up a planner for `map`.
    pub fn new(map: &Map) -> Self {
        Self::with_choice(map, trial::has_long_searches)
    }

    /// A planner that starts with the subgoal graph of any plain grid, however small.
    #[cfg(test)]
    pub(super) fn with_subgoals(map: &Map) -> Self {
        Self::with_choice(map, |_, _| true)
    }

    fn with_choice(map: &Map, wants_subgoals: impl Fn(&JumpPoints, &Parts) -> bool) -> Self {
        let parts = if map.is_grid() { Parts::new(map) } else { Parts::default() };
        let mut method = Method::without_subgoals(map);
        let mut is_dense = false;
        if matches!(&method, Method::JumpPoints(planner) if wants_subgoals(planner, &parts)) {
            match Method::with_subgoals(map) {
                Some(subgoals) => method = subgoals,
                None => is_dense = true,
            }
        }
        let mut landmarks = Landmarks::new();
        match &method {
            Method::Subgoals(graph) => landmarks.fill_all(&**graph, &parts),
            Method::Tiles(graph) => landmarks.fill_all(graph, &parts),
            Method::JumpPoints(_) | Method::Rooms(_) => {}
        }
        Self {
            method,
            parts,
            landmarks,
            searches: AtomicUsize::new(0),
            expanded: AtomicUsize::new(0),
            is_dense,
            lists: EditLists::default(),
        }
    }

    /// The map, with all edits so far.
    pub fn map(&self) -> &Map {
        match &self.method {
            Method::Subgoals(graph) => graph.map(),
            Method::JumpPoints(planner) => planner.map(),
            Method::Tiles(graph) => graph.map(),
            Method::Rooms(planner) => planner.map(),
        }
    }

    /// The method that the map and the last frame's `searches` now call for, if it is another.
    fn next_method(&mut self, searches: usize, expanded: usize) -> Option<Method> {
        let map = self.map();
        let pays_for_set_up = expanded * NODES_PER_EXPANSION >= map.node_count();
        let has_long_searches = expanded >= 2 * trial::LEAST_EXPANSIONS * searches;
        match &self.method {
            Method::Subgoals(graph) if graph.is_too_dense() => {
                self.is_dense = true;
                Some(Method::without_subgoals(self.map()))
            }
            Method::Subgoals(_) | Method::JumpPoints(_) if !map.is_plain_grid() => {
                Some(Method::without_subgoals(map))
            }
            Method::JumpPoints(_) if pays_for_set_up && has_long_searches && !self.is_dense => {
                let method = Method::with_subgoals(map);
                self.is_dense = method.is_none();
                method
            }
            // A map may lose its weights every other frame, so the way back waits until searches pay for it.
            // It cannot wait with a common weight above 1, which searches on tiles would not count.
            Method::Tiles(_) if map.is_plain_grid() && (pays_for_set_up || map.scale() > 1) => {
                Some(Method::without_subgoals(map))
            }
            _ => None,
        }
    }
}

impl Repair for Replanner {
    fn edit(&mut self, edits: &[Edit]) -> Result<(), MapError> {
        if let Method::Rooms(planner) = &mut self.method {
            return planner.edit(edits);
        }
        let searches = std::mem::take(self.searches.get_mut());
        let expanded = std::mem::take(self.expanded.get_mut());
        let mut lists = std::mem::take(&mut self.lists);
        let EditLists { changed, fresh, seeds } = &mut lists;
        [&mut *changed, fresh, seeds].into_iter().for_each(Vec::clear);
        let map = self.map();
        // A tile that ends up changed has some edit that differs from what it is now.
        for edit in
            edits.iter().filter(|edit| map.contains(edit.tile) && map.terrain_at(edit.tile) != edit.weight)
        {
            changed.extend(map.positions_over(edit.tile).map(|position| map.grid_node(position)));
        }
        changed.sort_unstable();
        changed.dedup();

        let outcome = match &mut self.method {
            Method::Subgoals(graph) => graph.edit(edits, changed, fresh, seeds),
            Method::JumpPoints(planner) => planner.edit(edits),
            Method::Rooms(planner) => planner.edit(edits),
            Method::Tiles(graph) => {
                let outcome = graph.map.apply(edits);
                graph.list_seeds(changed, seeds);
                fresh.extend_from_slice(changed);
                outcome
            }
        };
        let mut parts = std::mem::take(&mut self.parts);
        parts.repair(self.map(), changed);
        if let Some(method) = self.next_method(searches, expanded) {
            self.method = method;
            self.landmarks = Landmarks::new();
        } else if let Method::Subgoals(graph) = &self.method {
            self.landmarks.repair(&**graph, &parts, fresh, seeds, expanded);
        } else if let Method::Tiles(graph) = &self.method {
            self.landmarks.repair(graph, &parts, fresh, seeds, expanded);
        }
        self.parts = parts;
        self.lists = lists;
        outcome
    }
}

/// The memory of each method, taken when that method first runs.
#[derive(Default)]
pub struct Scratch {
    subgoals: Option<SubgoalSearch>,
    jump_points: Option<jump_points::Scratch>,
    tiles: Option<TileSearch>,
    rooms: Option<astar::Scratch>,
}

impl Planner for Replanner {
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        let mut scratch = Scratch::default();
        match &self.method {
            Method::Subgoals(graph) => scratch.subgoals = Some(SubgoalSearch::new(graph)),
            Method::JumpPoints(planner) => scratch.jump_points = Some(planner.scratch()),
            Method::Tiles(graph) => scratch.tiles = Some(TileSearch::new(graph)),
            Method::Rooms(planner) => scratch.rooms = Some(planner.scratch()),
        }
        scratch
    }

    fn plan(&self, query: Query, scratch: &mut Scratch, arena: &Arena, route: &mut Route) -> Option<f64> {
        let map = self.map();
        let trip = Trip::new(map, query)?;
        if map.is_grid() && !self.parts.joined(trip.start(), trip.goal()) {
            return None;
        }
        let Scratch { subgoals, jump_points, tiles, rooms } = scratch;
        let expanded_before = route.expanded;
        let landmarks = &self.landmarks;
        let all_units: &[Units] =
            if landmarks.units() == Units::FINE { &[Units::SHORT, Units::EXACT] } else { &[Units::EXACT] };
        let length = match &self.method {
            Method::Subgoals(graph) => {
                let search = subgoals.get_or_insert_with(|| SubgoalSearch::new(graph));
                all_units.iter().find_map(|&units| search.plan(graph, query, landmarks, units, arena, route))
            }
            Method::Tiles(graph) => {
                let search = tiles.get_or_insert_with(|| TileSearch::new(graph));
                all_units.iter().find_map(|&units| search.plan(graph, query, landmarks, units, arena, route))
            }
            Method::JumpPoints(planner) => planner.look_or_plan(
                query,
                jump_points.get_or_insert_with(|| planner.scratch()),
                arena,
                route,
            ),
            Method::Rooms(planner) => {
                planner.plan(query, rooms.get_or_insert_with(|| planner.scratch()), arena, route)
            }
        };
        self.searches.fetch_add(1, Relaxed);
        self.expanded.fetch_add((route.expanded - expanded_before) as usize, Relaxed);
        length
    }
}
