//! The planner that searches once from each goal.

use glam::IVec2;

use super::{FlowField, buckets::bucket_of, canonical, weighted};
use crate::path::{
    Arena, Directions, Map, Planner, Query, Route, SharedGoal, cost::NEVER, jumps::Jumps, leg::Leg,
};

/// Fills [`FlowField`]s for any map. As a [`Planner`], it fills one for each goal of a batch and
/// reads all paths to that goal from it.
#[derive(Clone, Debug)]
pub struct FieldPlanner {
    map: Map,
    /// For a plain grid.
    jumps: Option<Jumps>,
}

impl FieldPlanner {
    /// A planner for `map`. Set-up is at most a few passes over the map's bits.
    pub fn new(map: &Map) -> Self {
        Self::with_jumps(map, Jumps::new(map))
    }

    pub(in crate::path) fn with_jumps(map: &Map, jumps: Option<Jumps>) -> Self {
        Self { map: map.clone(), jumps }
    }

    /// The field of `goal`. If that is blocked or off the map, no tile has a path.
    pub fn field(&self, goal: IVec2) -> FlowField {
        let mut field = FlowField::default();
        self.fill(goal, &mut field);
        field
    }

    /// As [`Self::field`], in the memory of any earlier field. Returns the nodes expanded.
    pub fn fill(&self, goal: IVec2, field: &mut FlowField) -> u64 {
        self.fill_until(goal, field, |_| false)
    }

    /// Fills only as much of the field as the paths from `starts` need.
    pub(in crate::path) fn fill_for(
        &self,
        goal: IVec2,
        starts: impl Iterator<Item = IVec2>,
        field: &mut FlowField,
    ) -> u64 {
        let mut unsettled = starts.filter_map(|start| self.map.node(start)).peekable();
        self.fill_until(goal, field, |field| {
            while unsettled
                .next_if(|&node| bucket_of(field.costs[node as usize]) <= field.open.current())
                .is_some()
            {}
            unsettled.peek().is_none()
        })
    }

    /// `is_done` is asked before each bucket.
    fn fill_until(&self, goal: IVec2, field: &mut FlowField, is_done: impl FnMut(&FlowField) -> bool) -> u64 {
        let map = &self.map;
        field.nodes = map.nodes().clone();
        field.scale = map.scale();
        field.costs.clear();
        field.costs.reserve_exact(map.node_count());
        field.costs.resize(map.node_count(), NEVER);
        field.legs.reserve_exact(map.node_count().saturating_sub(field.legs.len()));
        field.legs.resize(map.node_count(), Leg::NONE);
        field.open.clear();
        let Some(goal) = map.node(goal) else { return 0 };
        field.costs[goal as usize] = 0;
        field.legs[goal as usize] = Leg::NONE;
        field.open.push(0, goal);
        let is_four = map.movement().directions == Directions::Four;
        match &self.jumps {
            Some(jumps) if is_four => {
                drain(field, is_done, |field, node| canonical::expand::<true>(jumps, field, node))
            }
            Some(jumps) => {
                drain(field, is_done, |field, node| canonical::expand::<false>(jumps, field, node))
            }
            None if is_four => {
                drain(field, is_done, |field, node| weighted::expand_on_grid::<true>(map, field, node))
            }
            None if map.is_grid() => {
                drain(field, is_done, |field, node| weighted::expand_on_grid::<false>(map, field, node))
            }
            None => drain(field, is_done, |field, node| weighted::expand(map, field, node)),
        }
    }

    /// About the nanoseconds that a whole field takes on a Zen 3, as fitted to the Moving AI maps. With
    /// four directions it takes a quarter less, and so do the searches that it is set against.
    pub(in crate::path) fn work(&self) -> u64 {
        let tiles = self.map.open_count() as u64;
        let search = match &self.jumps {
            Some(_) => 9 * tiles / 4 + 72 * estimate_corners(&self.map),
            None => 33 * tiles,
        };
        search + self.map.node_count() as u64 / 4
    }
}

/// About how many open tiles of a grid lie diagonally beside the outer corner of a wall. The corners
/// of a slanting wall do not count, since few scans stop there.
fn estimate_corners(map: &Map) -> u64 {
    let nodes = map.node_count() as u64;
    let samples = (nodes / 64).clamp(1, 1024);
    // Multiples of the golden ratio spread evenly, and fall in step with no pattern of walls.
    let sampled =
        (0..samples as u32).map(|index| ((u64::from(index.wrapping_mul(0x9E37_79B9)) * nodes) >> 32) as u32);
    let is_corner = |node: u32, diagonal: usize| {
        let is_clear = |side: usize| {
            map.is_open(map.beside(node, side)) && map.is_open(map.beside(map.beside(node, side), side))
        };
        !map.is_open(map.beside(node, diagonal)) && is_clear(diagonal - 1) && is_clear(diagonal + 1)
    };
    let is_beside_corner =
        |&node: &u32| map.is_open(node) && [1, 3, 5, 7].into_iter().any(|diagonal| is_corner(node, diagonal));
    sampled.filter(is_beside_corner).count() as u64 * nodes / samples
}

/// Expands the queued nodes in order of cost, and returns their number.
#[inline]
fn drain(
    field: &mut FlowField,
    mut is_done: impl FnMut(&FlowField) -> bool,
    expand: impl Fn(&mut FlowField, u32),
) -> u64 {
    let mut expanded = 0;
    while field.open.advance() && !is_done(field) {
        while let Some(node) = field.open.pop() {
            // A node whose cost has since fallen to an earlier bucket was expanded then.
            let bucket = bucket_of(field.costs[node as usize]);
            if bucket == field.open.current() {
                expand(field, node);
                expanded += 1;
            } else if bucket > field.open.current() {
                field.open.push(bucket, node);
            }
        }
    }
    expanded
}

impl Planner for FieldPlanner {
    type Scratch = FlowField;

    fn scratch(&self) -> FlowField {
        let mut field = FlowField::default();
        self.fill(IVec2::NEG_ONE, &mut field);
        field
    }

    fn plan(&self, query: Query, field: &mut FlowField, _: &Arena, route: &mut Route) -> Option<f64> {
        route.count_expanded(self.fill(query.goal, field));
        field.write_path(query.start, route)
    }

    fn least_shared(&self) -> Option<usize> {
        Some(2)
    }

    fn plan_shared(&self, shared: SharedGoal<'_>, field: &mut FlowField) {
        let expanded = self.fill(shared.group().goal(), field);
        shared.answer(expanded, |query, route| field.write_path(query.start, route));
    }
}
