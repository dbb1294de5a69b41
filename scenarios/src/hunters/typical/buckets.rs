//! A uniform grid with a list of targets in each bucket.

use glam::IVec2;
use swarmbench_engine::Grid;

use crate::hunters::{geometry::Cell, index::Index};

/// The side of a bucket, in cells. It is the default `assign-range`, so a search reads 3×3 buckets at most.
const SIDE: i32 = 64;

#[derive(Debug)]
pub(super) struct Buckets(Grid<Vec<Cell>>);

impl Buckets {
    fn holding(&mut self, cell: Cell) -> &mut Vec<Cell> {
        let bucket = cell.vector() / SIDE;
        &mut self.0[(bucket.x as usize, bucket.y as usize)]
    }
}

impl Index for Buckets {
    fn of(cells: Vec<Cell>, side: usize) -> Self {
        let across = side.div_ceil(SIDE as usize);
        let mut buckets = Self(Grid::filled(across, across, Vec::new()));
        cells.into_iter().for_each(|cell| buckets.holding(cell).push(cell));
        buckets
    }

    fn set(&mut self, cell: Cell, is_listed: bool) {
        let bucket = self.holding(cell);
        match bucket.iter().position(|&other| other == cell) {
            None if is_listed => bucket.push(cell),
            Some(place) if !is_listed => _ = bucket.swap_remove(place),
            _ => {}
        }
    }

    /// Searches ring after ring of buckets, and skips those that can hold nothing better.
    fn nearest(&self, from: Cell, range: u32) -> Option<Cell> {
        let home = from.vector() / SIDE;
        let last = IVec2::splat(self.0.width() as i32 - 1);
        let mut best = (u64::from(range).pow(2), Cell::NOWHERE);
        for ring in 0..=last.x {
            if ring > 0 && (((ring - 1) * SIDE + 1) as u64).pow(2) > best.0 {
                break;
            }
            let low = (home - ring).max(IVec2::ZERO);
            let high = (home + ring).min(last);
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    let bucket = IVec2::new(x, y);
                    let closest =
                        Cell::of_vector(from.vector().clamp(bucket * SIDE, bucket * SIDE + (SIDE - 1)));
                    if (bucket - home).abs().max_element() == ring && from.distance_squared(closest) <= best.0
                    {
                        for &cell in &self.0[(x as usize, y as usize)] {
                            best = best.min((from.distance_squared(cell), cell));
                        }
                    }
                }
            }
        }
        Some(best.1).filter(|&cell| cell != Cell::NOWHERE)
    }
}
