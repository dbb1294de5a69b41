//! Grids of amounts, and the layers of `scan`.

use swarmbench_engine::{BitGrid, Grid};
use swarmbench_scenarios::scenario::{Colour, Picture};

use super::{Blocks, INK, PAPER, RED, ramp};

const DEEP: Colour = [8, 64, 129];
const SHADES: u8 = 12;

/// The pixels between two fields.
const GAP: usize = 4;

/// `field`, and to its right any `result`, on one scale. More is darker.
pub(in crate::workloads) fn amounts<T: Copy + Into<f64>>(
    field: &Grid<T>,
    result: Option<&Grid<T>>,
    side: usize,
) -> Picture {
    let grids = Vec::from_iter([field].into_iter().chain(result));
    let gaps = GAP * (grids.len() - 1);
    let blocks = Blocks::new(field.width(), field.height(), side.saturating_sub(gaps) / grids.len());
    let means: Vec<_> = grids.into_iter().map(|grid| means(grid, blocks)).collect();
    let most = means.iter().flatten().copied().fold(f64::MIN_POSITIVE, f64::max);

    let width = blocks.across * blocks.pixels;
    let palette = [INK].into_iter().chain(ramp(PAPER, DEEP, SHADES)).collect();
    let mut picture = Picture::new(width * means.len() + gaps, blocks.down * blocks.pixels, palette);
    // The root keeps faint traces visible, and only nothing at all has the paper's colour.
    let shade = |mean: &f64| 1 + ((mean / most).sqrt() * f64::from(SHADES - 1)).ceil() as u8;
    for (number, means) in means.iter().enumerate() {
        blocks.paint(&mut picture, number * (width + GAP), means.iter().map(shade));
    }
    picture
}

fn means<T: Copy + Into<f64>>(grid: &Grid<T>, blocks: Blocks) -> Vec<f64> {
    let mut means = vec![0.0; blocks.count()];
    for (y, row) in grid.cells().chunks(grid.width().max(1)).enumerate() {
        let rows = blocks.cells.min(grid.height() - y / blocks.cells * blocks.cells);
        for (mean, cells) in means[blocks.index(0, y)..].iter_mut().zip(row.chunks(blocks.cells)) {
            *mean += cells.iter().map(|&cell| cell.into()).sum::<f64>() / (rows * cells.len()) as f64;
        }
    }
    means
}

/// Uncharted chunks are dark, water is blue, pollution ochre, and any `frontier` red.
pub(in crate::workloads) fn layers(
    layers: &[BitGrid; 3],
    frontier: Option<&BitGrid>,
    side: usize,
) -> Picture {
    let [polluted, charted, water] = layers;
    let blocks = Blocks::new(charted.width(), charted.height(), side);
    let colour = |index: usize| {
        let left = index % blocks.across * blocks.cells;
        let top = index / blocks.across * blocks.cells;
        let rows = top..charted.height().min(top + blocks.cells);
        let mut chunks =
            rows.flat_map(|y| (left..charted.width().min(left + blocks.cells)).map(move |x| (x, y)));
        // The frontier is thin, so one chunk of it colours its block. The rest go by their first chunk.
        let tests = [
            frontier.is_some_and(|frontier| chunks.any(|(x, y)| frontier.get(x, y))),
            !charted.get(left, top),
            water.get(left, top),
            polluted.get(left, top),
        ];
        tests.iter().position(|&holds| holds).unwrap_or(tests.len()) as u8
    };
    let mut picture = blocks.blank(vec![RED, INK, [134, 182, 226], [214, 178, 100], PAPER]);
    blocks.paint(&mut picture, 0, (0..blocks.count()).map(colour));
    picture
}
