//! The steps that a map allows, and what they cost.

use glam::IVec2;

use super::{Directions, Map, rooms};
use crate::path::{
    cost::{Counts, DIAGONAL, Metric, STRAIGHT},
    leg::{Leg, STEPS},
};

/// A bit for each of the four straight directions.
const STRAIGHTS: u8 = 0b0101_0101;

impl Map {
    /// What multiplies the integer cost of a step onto `node`. It is 0 or 1 on a plain grid, whose
    /// one weight [`Self::length`] puts back.
    #[inline]
    pub(in crate::path) fn weight(&self, node: u32) -> u64 {
        u64::from(self.weights[node as usize].min(self.weight_cap))
    }

    #[inline]
    pub(in crate::path) fn is_open(&self, node: u32) -> bool {
        self.weights[node as usize] != 0
    }

    /// What turns integer costs into lengths: the one weight of a plain grid, or else 1.
    #[inline]
    pub(in crate::path) fn scale(&self) -> u8 {
        self.common_weight.unwrap_or(1)
    }

    /// A sum of integer step costs as `straight + diagonal × √2`.
    #[inline]
    pub(in crate::path) fn length(&self, cost: u64) -> f64 {
        Counts::of(cost).times(self.scale()).length()
    }

    #[inline]
    pub(in crate::path) fn metric(&self) -> Metric {
        match self.movement.directions {
            _ if !self.is_grid() => Metric::CHEBYSHEV,
            Directions::Four => Metric::MANHATTAN,
            Directions::Eight => Metric::OCTILE,
        }
    }

    #[inline]
    pub(in crate::path) fn beside(&self, node: u32, direction: usize) -> u32 {
        self.nodes.beside(node, direction)
    }

    /// The weight of each node, 0 for wall.
    #[inline]
    pub(in crate::path) fn weights(&self) -> &[u8] {
        &self.weights
    }

    /// Of `values` for each node, the three rows of three around the open `node`.
    #[inline]
    pub(in crate::path) fn block_around<'a, T>(&self, values: &'a [T], node: u32) -> [&'a [T; 3]; 3] {
        let stride = self.nodes.stride as usize;
        let first = node as usize - stride - 1;
        let block = &values[first..][..2 * stride + 3];
        [0, stride, 2 * stride]
            .map(|row| block[row..].first_chunk().expect("the block ends with its third row"))
    }

    /// Whether a plain grid with eight directions allows the diagonal step from `node`.
    #[inline]
    pub(in crate::path) fn allows_diagonal(&self, node: u32, diagonal: usize) -> bool {
        let weight = |direction| self.weights[self.beside(node, direction) as usize];
        weight(diagonal - 1) & weight(diagonal) & weight(diagonal + 1) != 0
    }

    /// Calls `visit` with the node, the direction and the unweighted cost of each legal step from
    /// the open `node`. Every step can be taken back.
    #[inline(always)]
    pub(in crate::path) fn for_each_neighbour(&self, node: u32, mut visit: impl FnMut(u32, usize, u64)) {
        let open_at = |direction| u8::from(self.is_open(self.beside(node, direction))) << direction;
        let mut legal = (0..8).fold(0, |mask, direction| mask | open_at(direction));
        let mut lengths = [STRAIGHT; 2];
        let mut exit = None;
        match (&self.nodes.rooms, self.movement.directions) {
            (None, Directions::Eight) => {
                legal &= STRAIGHTS | legal.rotate_left(1) & legal.rotate_right(1);
                lengths[1] = DIAGONAL;
            }
            (None, Directions::Four) => legal &= STRAIGHTS,
            (Some(rooms), _) => {
                if let Some(edge) = rooms.edge_at(node) {
                    legal &= edge.inward_directions();
                    exit = edge.facing.filter(|&next| self.is_open(next)).map(|next| (next, edge.outward));
                }
            }
        }
        while legal != 0 {
            let direction = legal.trailing_zeros() as usize;
            legal &= legal - 1;
            visit(self.beside(node, direction), direction, lengths[direction & 1]);
        }
        if let Some((next, direction)) = exit {
            visit(next, direction, STRAIGHT);
        }
    }

    /// Calls `visit` with the node and the integer cost of each legal step from the open `node`.
    #[inline]
    pub(in crate::path) fn for_each_step(&self, node: u32, mut visit: impl FnMut(u32, u64)) {
        self.for_each_neighbour(node, |next, _, length| visit(next, self.weight(next) * length));
    }

    /// Walks `leg` from the open tile `from`, giving its weighted steps or the first tile that
    /// cannot be entered. Written apart from [`Self::for_each_step`], so that verification does not
    /// share a mistake with the planners.
    pub(in crate::path) fn walk(&self, mut from: IVec2, leg: Leg) -> Result<Counts, IVec2> {
        let step = STEPS[leg.direction()];
        let mut weight = 0;
        if !self.is_grid() {
            for _ in 0..leg.steps() {
                let to = from + step;
                let node = self.node(to).filter(|_| rooms::edge_allows(from, step)).ok_or(to)?;
                weight += u64::from(self.weights[node as usize]);
                from = to;
            }
            return Ok(Counts { straight: weight, diagonal: 0 });
        }
        let is_diagonal = step.x != 0 && step.y != 0;
        if is_diagonal && self.movement.directions == Directions::Four {
            return Err(from + step);
        }
        // The border stops the walk before it can leave the array.
        let across = step.x;
        let down = step.y * self.nodes.stride as i32;
        let mut node = self.grid_node(from);
        for taken in 1..=leg.steps() as i32 {
            if [across, down, across + down].iter().any(|&by| !self.is_open(node.wrapping_add_signed(by))) {
                return Err(from + step * taken);
            }
            node = node.wrapping_add_signed(across + down);
            weight += u64::from(self.weights[node as usize]);
        }
        Ok(match is_diagonal {
            true => Counts { straight: 0, diagonal: weight },
            false => Counts { straight: weight, diagonal: 0 },
        })
    }
}
