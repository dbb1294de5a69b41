//! A uniform grid over the targets' box, searched in growing rings of cells.

use glam::{IVec2, Vec2};

use super::assert_one_row_a_seeker;
use crate::spatial::point::{Point, Rank};

/// Of 4, 8, 12, 16 and 24 targets to a cell, this was the fastest on a million.
const TARGETS_PER_CELL: f64 = 16.0;

/// Working memory for [`typical`]: about 17 bytes a target. Keep it between passes.
#[derive(Debug, Default)]
pub struct TypicalScratch {
    layout: Layout,
    cells: Vec<Cell>,
    /// The targets in the order of their cells.
    targets: Vec<Point>,
    cell_of_target: Vec<u32>,
}

/// Where the targets that are left in a cell lie.
#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    start: u32,
    end: u32,
}

/// Square cells, of which those at the edges reach out for ever.
#[derive(Clone, Copy, Debug, Default)]
struct Layout {
    origin: Vec2,
    cells_per_tile: f32,
    last: IVec2,
}

/// Hands out `targets` from a grid of structs, with scalar code. A turn is slow in a large hole, and where
/// most targets share a few cells.
///
/// # Panics
///
/// If `seekers` and `taken` differ in length, or there are 2³¹ targets or more.
pub fn typical(targets: &[Vec2], seekers: &[Vec2], clear: f32, taken: &mut [i32], grid: &mut TypicalScratch) {
    assert_one_row_a_seeker(targets, seekers, taken);
    taken.fill(-1);
    grid.rebuild(targets);
    let mut left = targets.len();
    for (&seeker, taken) in seekers.iter().zip(taken) {
        if left == 0 {
            break;
        }
        let target = grid.nearest(seeker);
        *taken = target.id as i32;
        left -= grid.remove_within(target.position, clear);
    }
}

impl TypicalScratch {
    fn rebuild(&mut self, targets: &[Vec2]) {
        let layout = Layout::over(targets);
        self.layout = layout;
        self.cells.clear();
        self.cells.resize(layout.number(layout.last) + 1, Cell::default());
        self.cell_of_target.clear();
        self.cell_of_target.extend(targets.iter().map(|&target| layout.number(layout.cell(target)) as u32));
        self.targets.resize(targets.len(), Point::default());
        let cells = &mut self.cells[..];
        let sorted = &mut self.targets[..];
        for &cell in &self.cell_of_target {
            cells[cell as usize].end += 1;
        }
        let mut start = 0;
        for cell in &mut *cells {
            let count = cell.end;
            *cell = Cell { start, end: start };
            start += count;
        }
        for (target, &cell) in Point::numbered(0, targets.iter().copied()).zip(&self.cell_of_target) {
            let end = &mut cells[cell as usize].end;
            sorted[*end as usize] = target;
            *end += 1;
        }
    }

    /// Some target must be left.
    fn nearest(&self, seeker: Vec2) -> Point {
        let layout = self.layout;
        let mut best = Rank::ANYWHERE;
        let mut place = 0;
        let mut search = |y: i32, left: i32, right: i32| {
            let row = layout.number(IVec2::new(0, y));
            for cell in &self.cells[row + left as usize..row + (right + 1) as usize] {
                let run = cell.start as usize..cell.end as usize;
                for (index, target) in run.clone().zip(&self.targets[run]) {
                    let rank = target.rank(seeker);
                    place = if rank < best { index } else { place };
                    best = best.min(rank);
                }
            }
            best
        };
        // The cells from `low` to `high` have been searched.
        let mut low = layout.cell(seeker);
        let mut high = low;
        let mut found = search(low.y, low.x, high.x);
        loop {
            let reach = found.reach();
            let wider_low = layout.cell(seeker - reach).clamp(low - 1, low);
            let wider_high = layout.cell(seeker + reach).clamp(high, high + 1);
            if wider_low == low && wider_high == high {
                return self.targets[place];
            }
            for y in wider_low.y..wider_high.y + 1 {
                if (low.y..=high.y).contains(&y) {
                    search(y, wider_low.x, low.x - 1);
                    found = search(y, high.x + 1, wider_high.x);
                } else {
                    found = search(y, wider_low.x, wider_high.x);
                }
            }
            low = wider_low;
            high = wider_high;
        }
    }

    /// Returns how many targets it removed.
    fn remove_within(&mut self, centre: Vec2, radius: f32) -> usize {
        let layout = self.layout;
        let reach = Rank::limit(radius).reach();
        let low = layout.cell(centre - reach);
        let high = layout.cell(centre + reach);
        let targets = &mut self.targets[..];
        let mut removed = 0;
        for y in low.y..high.y + 1 {
            for cell in &mut self.cells[layout.number(low.with_y(y))..layout.number(high.with_y(y)) + 1] {
                let mut index = cell.start;
                while index < cell.end {
                    if targets[index as usize].position.distance_squared(centre) <= radius * radius {
                        cell.end -= 1;
                        targets[index as usize] = targets[cell.end as usize];
                        removed += 1;
                    } else {
                        index += 1;
                    }
                }
            }
        }
        removed
    }
}

impl Layout {
    /// The number of cells follows that of the targets, whatever the size and shape of their box.
    fn over(targets: &[Vec2]) -> Self {
        let mut low = targets.first().copied().unwrap_or_default();
        let mut high = low;
        for &target in targets {
            low = low.min(target);
            high = high.max(target);
        }
        let size = high.as_dvec2() - low.as_dvec2();
        let share = TARGETS_PER_CELL / targets.len() as f64;
        let side = (size.element_product() * share).sqrt().max(size.max_element() * share);
        Self { origin: low, cells_per_tile: side.recip() as f32, last: (size / side).as_ivec2() }
    }

    /// A greater coordinate never has a lesser cell, however it rounds.
    #[inline]
    fn cell(self, position: Vec2) -> IVec2 {
        ((position - self.origin) * self.cells_per_tile).as_ivec2().clamp(IVec2::ZERO, self.last)
    }

    #[inline]
    fn number(self, cell: IVec2) -> usize {
        cell.y as usize * (self.last.x as usize + 1) + cell.x as usize
    }
}
