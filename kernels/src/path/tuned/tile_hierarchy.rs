//! A hierarchy over every open tile, for weighted grids and for rooms.

use glam::IVec2;

use crate::path::{
    Arena, Map, Route,
    cost::STRAIGHT,
    hierarchy::{Climb, Costs, GOAL, MapHierarchy, START},
    jumps::Reached,
};

/// Past this, set-up would take minutes or gigabytes. Two ways take four times as long as one.
const MAX_TILES: usize = 1 << 22;

/// A step costs the weight of the tile entered, so its two ways differ.
///
/// Where all steps have one length, one way is enough: a link is charged for both its ends. A path
/// then pays twice for each tile but its first and last, which is undone afterwards.
#[derive(Debug)]
pub(super) struct TileHierarchy<const WAYS: usize> {
    map: Map,
    tiles: MapHierarchy<WAYS>,
}

impl<const WAYS: usize> TileHierarchy<WAYS> {
    /// How many times a path pays for each tile.
    const CHARGES: u64 = 2 / WAYS as u64;

    pub(super) fn new(map: &Map, core_limit: usize) -> Option<Self> {
        if map.open_count() > MAX_TILES / (WAYS * WAYS) {
            return None;
        }
        let for_each_link = |node: u32, visit: &mut dyn FnMut(u32, Costs<WAYS>)| {
            map.for_each_neighbour(node, |next, _, length| {
                let ways = [next, node].map(|entered| map.weight(entered) * length);
                visit(
                    next,
                    Costs(std::array::from_fn(|way| if WAYS == 1 { ways[0] + ways[1] } else { ways[way] })),
                );
            });
        };
        let nodes: Vec<u32> = map.open_nodes().collect();
        Some(Self {
            map: map.clone(),
            tiles: MapHierarchy::new(
                map,
                map.metric().times(Self::CHARGES),
                &nodes,
                for_each_link,
                core_limit,
            )?,
        })
    }

    pub(super) fn fit(&self, climb: &mut Climb) {
        climb.fit(&self.tiles.hierarchy);
    }

    /// Writes a shortest path between two ends that some path joins, and gives its cost.
    pub(super) fn plan(
        &self,
        ends: [Reached; 2],
        climb: &mut Climb,
        arena: &Arena,
        route: &mut Route,
    ) -> u64 {
        let metric = self.map.metric().times(Self::CHARGES);
        let estimate = |offset: IVec2| metric.cost(offset);
        self.fit(climb);
        climb.start(ends.map(|end| end.tile), estimate);
        for end in [START, GOAL] {
            climb.seed(end, self.tiles.vertex(ends[end].node), 0, estimate);
        }
        let meeting = climb.meet(&self.tiles.hierarchy, estimate, arena, route);
        climb.write_path(&self.tiles.hierarchy, meeting, arena, route);
        let [start, goal] = ends.map(|end| self.map.weight(end.node) * STRAIGHT);
        if WAYS == 1 { (meeting.cost + goal - start) / 2 } else { meeting.cost }
    }
}
