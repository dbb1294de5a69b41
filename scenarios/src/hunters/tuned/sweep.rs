//! Both scans, 64 chunks or cells to a word. Only a bit that changes costs more than that.

use std::ops::Range;

use swarmbench_engine::{BitGrid, vectorised};
use swarmbench_kernels::{nearest::LatticeIndex, scan::Widener};

use crate::hunters::{
    board::{Kind, Sheet},
    ground::Ground,
    index::{Indices, List},
    window::{doubled, ones},
};

#[derive(Debug)]
pub(super) struct Sweep {
    widener: Widener,
    /// The frontier, or the chunks near the cloud, in this tick's rows.
    marked: BitGrid,
    /// A row of those, with a bit for each cell; and the bits of one row that change.
    near: Vec<u64>,
    changed: Vec<u64>,
}

impl Sweep {
    pub(super) fn new(ground: &Ground) -> Self {
        let (side, words) = (ground.charted.width(), ground.enemies.alive.words_per_row());
        let (mut widener, mut marked) = (Widener::default(), BitGrid::new(side, side));
        // One whole pass gives the widener all the memory that a slice can need.
        widener.frontier_rows(ground.layers(), ground.parameters.radius_chunks, 0..side, &mut marked);
        Self { widener, marked, near: vec![0; words], changed: vec![0; words] }
    }

    pub(super) fn scan(
        &mut self,
        ground: &mut Ground,
        kind: Kind,
        rows: Range<usize>,
        indices: &mut Indices<LatticeIndex>,
    ) -> usize {
        let (Self { widener, marked, near, changed }, radius) = (self, ground.parameters.radius_chunks);
        match kind {
            Kind::Enemy => widener.near_cloud_rows(ground.layers(), radius, rows.clone(), marked),
            Kind::Place => widener.frontier_rows(ground.layers(), radius, rows.clone(), marked),
        }
        // What has gone up before must not be read after what is written here.
        indices.catch_up(ground);
        let (sheet, alive) = (&mut ground.board.sheets[kind as usize], &ground.enemies.alive);
        let mut note = |bit, is_listed| indices.set(List::Fresh(kind), kind.cell(bit), is_listed);
        vectorised(
            #[inline(always)]
            || {
                let mut count = 0;
                for y in rows {
                    if kind == Kind::Place {
                        count += relist(sheet, y, marked.row(y).iter().copied(), changed, &mut note);
                        continue;
                    }
                    for (pair, &chunks) in near.chunks_mut(2).zip(marked.row(y)) {
                        pair.iter_mut().enumerate().for_each(|(half, cells)| *cells = doubled(chunks, half));
                    }
                    for y in [2 * y, 2 * y + 1] {
                        let found = alive.row(y).iter().zip(&*near).map(|(alive, near)| alive & near);
                        count += relist(sheet, y, found, changed, &mut note);
                    }
                }
                count
            },
        )
    }
}

/// Lists what was `found` in row `y` and is not withheld, and counts all that was found.
#[inline(always)]
fn relist(
    sheet: &mut Sheet,
    y: usize,
    found: impl Iterator<Item = u64>,
    changed: &mut [u64],
    note: &mut impl FnMut((usize, usize), bool),
) -> usize {
    let words = sheet.listed.words_per_row();
    let (listed, mut count, mut any) = (&mut sheet.listed.words_mut()[y * words..][..words], 0, 0);
    for (((found, withheld), listed), changed) in found.zip(sheet.withheld.row(y)).zip(&*listed).zip(&mut *changed) {
        *changed = (found & !withheld) ^ listed;
        any |= *changed;
        count += found.count_ones() as usize;
    }
    if any != 0 {
        for (word, (listed, &changed)) in listed.iter_mut().zip(&*changed).enumerate().filter(|(_, pair)| *pair.1 != 0) {
            *listed ^= changed;
            ones(changed).for_each(|bit| note((64 * word + bit, y), *listed >> bit & 1 == 1));
        }
    }
    count
}
