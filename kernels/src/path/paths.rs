//! The answers to a batch, and the walk that checks one.

use glam::IVec2;

use super::{Map, Query, Route, cost::Counts, leg::Leg};

/// The answers to a batch, in the order of its queries. Reuse it, and a batch allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Paths {
    pub(super) blocks: Vec<Block>,
    /// Where each query's answer is. Empty if the blocks hold them in order.
    pub(super) places: Vec<Place>,
    /// If the answers are in order, the number in every block but the last.
    pub(super) block_len: usize,
    pub(super) len: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub(super) block: u32,
    pub(super) row: u32,
}

/// The answers to some queries, which one thread writes. Blocks do not share cache lines.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct Block {
    pub(super) rows: Vec<Row>,
    pub(super) legs: Vec<Leg>,
    pub(super) expanded: u64,
}

/// One answer in a block. Its legs begin where those of the row before end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub(super) cost: f64,
    pub(super) end_leg: usize,
}

impl Paths {
    /// Answers that were found elsewhere: each one's cost, and its turning points from start to
    /// goal. The points must lie on the map.
    pub fn from_points<P: IntoIterator<Item = IVec2>>(answers: impl IntoIterator<Item = (f64, P)>) -> Self {
        let mut route = Route::default();
        let mut rows = Vec::new();
        for (cost, points) in answers {
            route.first = route.legs.len();
            route.follow(points);
            rows.push(Row { cost, end_leg: route.legs.len() });
        }
        let len = rows.len();
        Self {
            blocks: vec![Block { rows, legs: route.legs, expanded: 0 }],
            places: Vec::new(),
            block_len: len,
            len,
        }
    }

    /// The number of answers.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the batch was empty.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The answer to the query at `index`.
    ///
    /// # Panics
    /// If `index` is not below [`Self::len`].
    pub fn get(&self, index: usize) -> Path<'_> {
        assert!(index < self.len, "there is no answer {index} among {}", self.len);
        let in_order = || (index / self.block_len, index % self.block_len);
        let (block, row) =
            self.places.get(index).map_or_else(in_order, |place| (place.block as usize, place.row as usize));
        let Block { rows, legs, .. } = &self.blocks[block];
        let first_leg = row.checked_sub(1).map_or(0, |previous| rows[previous].end_leg);
        Path { cost: rows[row].cost, legs: &legs[first_leg..rows[row].end_leg] }
    }

    /// All answers, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Path<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The nodes that the planner expanded for the whole batch, in its own graph.
    pub fn nodes_expanded(&self) -> u64 {
        self.blocks.iter().map(|block| block.expanded).sum()
    }
}

/// The answer to one query.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    cost: f64,
    legs: &'a [Leg],
}

/// How a path fails its walk.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WalkError {
    /// The step onto this tile is not allowed.
    #[error("the path takes an illegal step onto {0}")]
    IllegalStep(IVec2),
    /// The path ends on this tile.
    #[error("the path ends on {0}, not on the goal")]
    WrongEnd(IVec2),
    /// The cost stated, then the cost walked.
    #[error("the path is said to cost {0} but costs {1}")]
    WrongCost(f64, f64),
}

impl<'a> Path<'a> {
    /// The cost, infinite if there is no path.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// `start`, every tile at which the path turns, and the goal; nothing if there is no path.
    /// Each point lies straight or diagonally from the one before. A few may be no turn.
    pub fn turning_points(&self, start: IVec2) -> impl Iterator<Item = IVec2> + use<'a> {
        let rest = self.legs.iter().scan(start, |at, leg| {
            *at += leg.offset();
            Some(*at)
        });
        self.cost.is_finite().then_some(start).into_iter().chain(rest)
    }

    /// Walks the path tile by tile: legal steps, the right ends, the stated cost. That it is the
    /// shortest, or that none exists, a walk cannot show.
    pub fn walk(&self, map: &Map, query: Query) -> Result<(), WalkError> {
        if self.cost == f64::INFINITY {
            return Ok(());
        }
        map.node(query.start).ok_or(WalkError::IllegalStep(query.start))?;
        let mut at = query.start;
        let mut counts = Counts::default();
        for &leg in self.legs {
            let Counts { straight, diagonal } = map.walk(at, leg).map_err(WalkError::IllegalStep)?;
            counts.straight += straight;
            counts.diagonal += diagonal;
            at += leg.offset();
        }
        let walked = counts.length();
        if at != query.goal {
            Err(WalkError::WrongEnd(at))
        } else if walked != self.cost {
            Err(WalkError::WrongCost(self.cost, walked))
        } else {
            Ok(())
        }
    }
}
