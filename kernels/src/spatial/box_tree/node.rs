//! Sixteen boxes side by side, and what is under each.

use std::ops::Range;

use glam::Vec2;

use crate::spatial::{
    cells::Bounds,
    lanes16::{Boxes, LANES},
    point::Rank,
};

/// A node covers `SIDE × SIDE` cells, or as many nodes of the level below.
pub(super) const SIDE: usize = LANES.isqrt();

/// What a box holds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Child {
    Leaf { start: u32, length: u8 },
    Node(u32),
}

impl Child {
    #[inline(always)]
    pub(super) fn points(start: u32, length: u8) -> Range<usize> {
        start as usize..start as usize + usize::from(length)
    }
}

/// One lane of one node.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeLane {
    pub(super) node: u32,
    pub(super) lane: u8,
}

impl NodeLane {
    /// The place of `(x, y)` in a level `columns` wide, whose nodes are numbered from `first`.
    #[inline(always)]
    pub(super) fn of(x: usize, y: usize, columns: usize, first: usize) -> Self {
        let node = first + y / SIDE * columns.div_ceil(SIDE) + x / SIDE;
        Self { node: node as u32, lane: (y % SIDE * SIDE + x % SIDE) as u8 }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) boxes: Boxes,
    pub(super) children: [Child; LANES],
    pub(super) parent: Option<NodeLane>,
}

impl Node {
    pub(super) const EMPTY: Self = Self {
        boxes: Boxes {
            low_x: [f32::INFINITY; LANES],
            low_y: [f32::INFINITY; LANES],
            high_x: [f32::NEG_INFINITY; LANES],
            high_y: [f32::NEG_INFINITY; LANES],
            lowest_id: [Rank::NO_ID; LANES],
        },
        children: [Child::Leaf { start: 0, length: 0 }; LANES],
        parent: None,
    };

    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> Bounds {
        let low = Vec2::new(self.boxes.low_x[lane], self.boxes.low_y[lane]);
        let high = Vec2::new(self.boxes.high_x[lane], self.boxes.high_y[lane]);
        Bounds::new(low, high, self.boxes.lowest_id[lane])
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, bounds: Bounds) {
        (self.boxes.low_x[lane], self.boxes.low_y[lane]) = bounds.low().into();
        (self.boxes.high_x[lane], self.boxes.high_y[lane]) = bounds.high().into();
        self.boxes.lowest_id[lane] = bounds.lowest_id;
    }

    /// The box around all sixteen boxes.
    #[inline(always)]
    pub(super) fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for lane in 0..LANES {
            bounds = bounds.join(self.get(lane));
        }
        bounds
    }
}
