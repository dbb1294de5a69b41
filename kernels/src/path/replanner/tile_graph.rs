//! A weighted grid as a graph: every open node is a vertex.

use glam::IVec2;

use super::{landmarks::Graph, units::Units};
use crate::path::Map;

#[derive(Debug)]
pub(super) struct TileGraph {
    pub(super) map: Map,
}

impl TileGraph {
    /// Lists in `seeds` the ends of every link that the `changed` nodes may have made or made cheaper.
    pub(super) fn list_seeds(&self, changed: &[u32], seeds: &mut Vec<u32>) {
        for &node in changed {
            let around = (0..8).map(|direction| self.map.beside(node, direction));
            seeds.extend(around.chain([node]).filter(|&node| self.map.is_open(node)));
        }
    }
}

impl Graph for TileGraph {
    const IS_DIRECTED: bool = true;

    fn map(&self) -> &Map {
        &self.map
    }

    fn vertex_bound(&self) -> usize {
        self.map.node_count()
    }

    fn vertex_count(&self) -> usize {
        self.map.open_count()
    }

    fn vertices(&self) -> impl Iterator<Item = (u32, IVec2)> {
        self.map.open_nodes().map(|node| (node, self.map.tile(node)))
    }

    #[inline(always)]
    fn for_each_link(&self, node: u32, units: Units, mut visit: impl FnMut(u32, u64, u64)) {
        let weight = self.map.weight(node);
        self.map.for_each_neighbour(
            node,
            #[inline(always)]
            |next, direction, _| {
                let length = [units.straight, units.diagonal][direction % 2];
                visit(next, self.map.weight(next) * length, weight * length);
            },
        );
    }
}
