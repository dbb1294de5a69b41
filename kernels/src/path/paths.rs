//! The answers to a batch, and the walk that checks one.

use glam::IVec2;

use super::{Map, Query, Route, cost, leg::Leg};

/// The answers to a batch, in the order of its queries. Reuse it, and a batch allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Paths {
    pub(super) blocks: Vec<Block>,
    /// Queries in every block but the last.
    pub(super) block_len: usize,
}

/// The answers to consecutive queries, which one thread writes. Blocks do not share cache lines.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct Block {
    /// Each query's cost, and where its legs end.
    pub(super) rows: Vec<(f64, usize)>,
    pub(super) legs: Vec<Leg>,
    pub(super) expanded: u64,
}

impl Paths {
    /// Answers that were found elsewhere: each one's cost, and its turning points from start to
    /// goal. The points must lie on the map.
    pub fn from_points<P: IntoIterator<Item = IVec2>>(answers: impl IntoIterator<Item = (f64, P)>) -> Self {
        let (mut route, mut rows) = (Route::default(), Vec::new());
        for (cost, points) in answers {
            route.first = route.legs.len();
            route.follow(points);
            rows.push((cost, route.legs.len()));
        }
        let block = Block { rows, legs: route.legs, expanded: 0 };
        Self {
            block_len: block.rows.len(),
            blocks: Vec::from_iter((!block.rows.is_empty()).then_some(block)),
        }
    }

    /// The number of answers.
    pub fn len(&self) -> usize {
        self.blocks.last().map_or(0, |last| (self.blocks.len() - 1) * self.block_len + last.rows.len())
    }

    /// Whether the batch was empty.
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// The answer to the query at `index`.
    ///
    /// # Panics
    /// If `index` is not below [`Self::len`].
    pub fn get(&self, index: usize) -> Path<'_> {
        let (block, row) = (&self.blocks[index / self.block_len], index % self.block_len);
        let first = row.checked_sub(1).map_or(0, |previous| block.rows[previous].1);
        let (cost, end) = block.rows[row];
        Path { cost, legs: &block.legs[first..end] }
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
        let (mut at, mut straight, mut diagonal) = (query.start, 0, 0);
        for leg in self.legs {
            let counts = map.walk(at, leg.direction(), leg.steps()).map_err(WalkError::IllegalStep)?;
            (at, straight, diagonal) = (at + leg.offset(), straight + counts.0, diagonal + counts.1);
        }
        let walked = cost::length_of_counts(straight, diagonal);
        if at != query.goal {
            Err(WalkError::WrongEnd(at))
        } else if walked != self.cost {
            Err(WalkError::WrongCost(self.cost, walked))
        } else {
            Ok(())
        }
    }
}
