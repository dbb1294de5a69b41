//! What we would ship.

mod choice;
mod components;
mod landmarks;
mod method;
mod subgoal_hierarchy;
mod subgoals;
mod tile_hierarchy;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

pub(super) use self::subgoals::Subgoals;
use self::{
    choice::Effort,
    components::Components,
    method::{Method, MethodScratch},
};
use super::{
    Arena, FieldPlanner, FlowField, Goals, Map, Planner, Query, Route, SharedGoal,
    jumps::{Jumps, Reached},
};

/// Vertices in the hierarchy's table for each 512 tiles of a map's side. At ten bytes a pair this
/// is 24 MB for 512×512, which leaves room within 64 MB for the links of the noisiest such map.
const CORE_PER_512: usize = 1536;

/// The table stops growing at 168 MB.
const MAX_CORE: usize = 4096;

/// The searches from which tables pay for their set-up against a search without them. On Moving AI's
/// plain maps that is 600 to 19,000. The highest is taken so that no batch loses by them.
const PLAIN_HIERARCHY_SEARCHES: usize = 20_000;
const ROOMS_HIERARCHY_SEARCHES: usize = 2000;
const WEIGHTED_HIERARCHY_SEARCHES: usize = 20_000;
const LANDMARKS_SEARCHES: usize = 250;

/// With more queries to one goal than these, a field does about as well as tables would.
const PLAIN_SMALL_GROUP: usize = 16;
const WEIGHTED_SMALL_GROUP: usize = 2;

/// The fastest planner once it is set up: a contraction hierarchy, and component labels that answer
/// a query with no path at once. Where many queries of a batch share a goal, it reads their paths
/// from a [`FlowField`].
///
/// Where a hierarchy would not pay or would take minutes to build, it keeps the labels and searches
/// with [`JumpPoints`](super::JumpPoints), or on a weighted grid with A* and landmarks.
#[derive(Debug)]
pub struct Tuned {
    map: Map,
    components: Option<Components>,
    method: Method,
    fields: FieldPlanner,
    /// What a whole field costs, once a batch has needed to know.
    field_work: OnceLock<u64>,
}

/// The most that set-up may build. Any tables include component labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tables {
    None,
    Landmarks,
    Hierarchy { core_limit: usize },
}

impl Tables {
    fn hierarchy(map: &Map) -> Self {
        Self::Hierarchy {
            core_limit: (CORE_PER_512 * (map.node_count().isqrt() / 512)).clamp(CORE_PER_512, MAX_CORE),
        }
    }

    /// Those that pay within so many `searches`.
    fn paying(map: &Map, searches: usize) -> Self {
        match (map.is_grid(), map.is_plain_grid()) {
            (_, true) if searches >= PLAIN_HIERARCHY_SEARCHES => Self::hierarchy(map),
            (true, false) if searches >= WEIGHTED_HIERARCHY_SEARCHES => Self::hierarchy(map),
            (true, false) if searches >= LANDMARKS_SEARCHES => Self::Landmarks,
            (false, _) if searches >= ROOMS_HIERARCHY_SEARCHES => Self::hierarchy(map),
            _ => Self::None,
        }
    }
}

impl Tuned {
    /// Sets up a planner for `map`, on all threads of the current rayon pool. A map that is
    /// [changing](Map::changing) gets no tables.
    pub fn new(map: &Map) -> Self {
        Self::with_tables(map, if map.is_changing() { Tables::None } else { Tables::hierarchy(map) }, 0.0)
    }

    /// A planner for a map that changes again after so many `queries`, each to a goal of its own. It
    /// builds tables only if they pay by then. Without them it may use the `slack` of
    /// [`AStar::with_slack`](super::AStar::with_slack).
    pub fn for_batch(map: &Map, queries: usize, slack: f64) -> Self {
        Self::with_tables(map, Tables::paying(map, queries), slack)
    }

    /// As [`Self::for_batch`], for queries that are known. Those that share a goal need no tables.
    pub fn for_queries(map: &Map, queries: &[Query], slack: f64) -> Self {
        let mut searches = queries.len();
        if Tables::paying(map, searches) != Tables::None {
            let mut groups = FxHashMap::<_, usize>::default();
            queries.iter().for_each(|query| *groups.entry(query.goal).or_default() += 1);
            let small = if map.is_plain_grid() { PLAIN_SMALL_GROUP } else { WEIGHTED_SMALL_GROUP };
            searches = groups.into_values().filter(|&size| size <= small).sum();
        }
        Self::for_batch(map, searches, slack)
    }

    pub(super) fn with_tables(map: &Map, tables: Tables, slack: f64) -> Self {
        let jumps = Jumps::new(map);
        let components = (tables != Tables::None).then(|| Components::new(map));
        let hierarchy = match (tables, &components) {
            (Tables::Hierarchy { core_limit }, Some(components)) => {
                Method::hierarchy(map, jumps.as_ref(), components, core_limit)
            }
            _ => None,
        };
        let method = hierarchy
            .or_else(|| Method::landmarks(map, components.as_ref()?))
            .unwrap_or_else(|| Method::without_tables(map, jumps.as_ref(), slack));
        Self {
            map: map.clone(),
            components,
            method,
            fields: FieldPlanner::with_jumps(map, jumps),
            field_work: OnceLock::new(),
        }
    }

    /// Whether set-up found a hierarchy worth building.
    pub fn has_hierarchy(&self) -> bool {
        matches!(self.method, Method::Subgoals(_) | Method::Tiles(_) | Method::DirectedTiles(_))
    }

    /// The two ends of `query`, unless it is known without a search to have no path.
    #[inline]
    fn ends(&self, query: Query) -> Option<[Reached; 2]> {
        let end = |tile| Some(Reached { tile, node: self.map.node(tile)?, cost: 0 });
        let ends = [end(query.start)?, end(query.goal)?];
        self.components
            .as_ref()
            .is_none_or(|components| components.joined(ends[0].node, ends[1].node))
            .then_some(ends)
    }
}

pub struct Scratch {
    method: MethodScratch,
    /// Empty until a goal is shared.
    field: FlowField,
    /// For trial searches, whose paths are thrown away.
    arena: Arena,
    route: Route,
}

impl Planner for Tuned {
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch {
            method: self.method.scratch(&self.map),
            field: FlowField::default(),
            arena: Arena::new(),
            route: Route::default(),
        }
    }

    fn plan(&self, query: Query, scratch: &mut Scratch, arena: &Arena, route: &mut Route) -> Option<f64> {
        self.method.plan(&self.map, self.ends(query)?, &mut scratch.method, arena, route)
    }

    fn least_shared(&self) -> Option<usize> {
        Some(Effort::of(&self.method).least_shared)
    }

    fn choose_goals(&self, goals: &mut Goals<'_>, scratch: &mut Scratch) {
        let Scratch { method, arena, route, .. } = scratch;
        let effort = Effort::of(&self.method);
        choice::choose(
            goals,
            &self.map,
            effort,
            || *self.field_work.get_or_init(|| self.fields.work()),
            |query| {
                arena.reset();
                route.clear();
                self.ends(query).and_then(|ends| self.method.plan(&self.map, ends, method, arena, route));
                effort.work(route)
            },
        );
    }

    fn plan_shared(&self, shared: SharedGoal<'_>, Scratch { field, .. }: &mut Scratch) {
        let goal = shared.group().goal();
        let expanded = if choice::needs_whole_field(shared.group(), &self.map) {
            self.fields.fill(goal, field)
        } else {
            let starts = shared.group().starts().filter(|&start| self.ends(Query { start, goal }).is_some());
            self.fields.fill_for(goal, starts, field)
        };
        shared.answer(expanded, |query, route| field.write_path(query.start, route));
    }
}
