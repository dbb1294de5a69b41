//! Sixteen boxes side by side, and what is under each.

use std::{array, ops::Range};

use glam::Vec2;

use crate::point::{Point, Rank, confine};

/// A node covers `SIDE × SIDE` cells, or as many nodes of the level below.
pub(super) const SIDE: usize = 4;
pub(super) const LANES: usize = SIDE * SIDE;

/// The tight box around some live points, and their lowest id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    pub(super) low: Vec2,
    pub(super) high: Vec2,
    first: u32,
}

impl Bounds {
    const EMPTY: Self = Self { low: Vec2::INFINITY, high: Vec2::NEG_INFINITY, first: Rank::NOBODY };

    /// A removed point is NaN with the id of nobody, so it loses each of these comparisons.
    #[inline(always)]
    pub(super) fn around(points: impl Iterator<Item = Point>) -> Self {
        points.fold(Self::EMPTY, |bounds, Point { position, id }| {
            bounds.join(Self { low: position, high: position, first: id })
        })
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self {
            low: Vec2::select(other.low.cmplt(self.low), other.low, self.low),
            high: Vec2::select(other.high.cmpgt(self.high), other.high, self.high),
            first: self.first.min(other.first),
        }
    }
}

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
pub(super) struct Place {
    pub(super) node: u32,
    pub(super) lane: u8,
}

impl Place {
    /// The place of `(x, y)` in a level `columns` wide, whose nodes are numbered from `first`.
    #[inline(always)]
    pub(super) fn of(x: usize, y: usize, columns: usize, first: usize) -> Self {
        let node = first + y / SIDE * columns.div_ceil(SIDE) + x / SIDE;
        Self { node: node as u32, lane: (y % SIDE * SIDE + x % SIDE) as u8 }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    low_x: [f32; LANES],
    low_y: [f32; LANES],
    high_x: [f32; LANES],
    high_y: [f32; LANES],
    first: [u32; LANES],
    pub(super) children: [Child; LANES],
    pub(super) parent: Option<Place>,
}

impl Node {
    pub(super) const EMPTY: Self = Self {
        low_x: [f32::INFINITY; LANES],
        low_y: [f32::INFINITY; LANES],
        high_x: [f32::NEG_INFINITY; LANES],
        high_y: [f32::NEG_INFINITY; LANES],
        first: [Rank::NOBODY; LANES],
        children: [Child::Leaf { start: 0, length: 0 }; LANES],
        parent: None,
    };

    /// For each box, a rank that no point in it beats. Rounding never reverses an order, so the
    /// distance to a box, computed as the distance to a point is, needs no margin.
    #[inline(always)]
    pub(super) fn ranks(&self, from: Vec2) -> [Rank; LANES] {
        let mut ranks = [Rank::LAST; LANES];
        for (lane, rank) in ranks.iter_mut().enumerate() {
            let dx = confine(from.x, self.low_x[lane], self.high_x[lane]) - from.x;
            let dy = confine(from.y, self.low_y[lane], self.high_y[lane]) - from.y;
            *rank = Rank::new(dx * dx + dy * dy, self.first[lane]);
        }
        ranks
    }

    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> Bounds {
        Bounds {
            low: Vec2::new(self.low_x[lane], self.low_y[lane]),
            high: Vec2::new(self.high_x[lane], self.high_y[lane]),
            first: self.first[lane],
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, bounds: Bounds) {
        (self.low_x[lane], self.low_y[lane]) = bounds.low.into();
        (self.high_x[lane], self.high_y[lane]) = bounds.high.into();
        self.first[lane] = bounds.first;
    }

    /// The box around all sixteen.
    #[inline(always)]
    pub(super) fn bounds(&self) -> Bounds {
        let quarters: [Bounds; SIDE] = array::from_fn(|column| {
            (1..SIDE).fold(self.get(column), |bounds, row| bounds.join(self.get(row * SIDE + column)))
        });
        quarters.into_iter().fold(Bounds::EMPTY, Bounds::join)
    }
}

/// A bit for each of `ranks` that beats `limit`.
#[inline(always)]
pub(super) fn lanes_below(ranks: &[Rank; LANES], limit: Rank) -> u16 {
    (0..LANES).fold(0, |lanes, lane| lanes | u16::from(ranks[lane] < limit) << lane)
}
