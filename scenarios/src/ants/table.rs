//! The ants as a struct of arrays.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{Table, columns};

use super::ant::{Ant, Mind, Tile};

columns! {
    /// An [`Ant`] with its tiles taken apart, so that each column fills 16-bit lanes.
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Row {
        pub(super) id: u32,
        pub(super) x: u16,
        pub(super) y: u16,
        pub(super) home_x: u16,
        pub(super) home_y: u16,
        pub(super) mind: Mind,
    }
    pub(super) struct AntColumns;
    pub(super) struct AntColumnsMut;
}

/// Nothing points at an ant, so the table has no handles.
pub(super) type AntTable = Table<Row, false>;

/// Gives `table` as many rows as there are `ants`, for a sort to overwrite.
pub(super) fn make_room(table: &mut AntTable, ants: &[Ant]) {
    if table.len() != ants.len() {
        *table = AntTable::new();
        table.spawn(ants.iter().copied().map(Row::from));
    }
}

impl<'a> AntColumns<'a> {
    /// The ants of these `rows`. A loop over them loads only the columns that it uses.
    #[inline(always)]
    pub(super) fn ants(self, rows: Range<usize>) -> impl Iterator<Item = Ant> + Clone + use<'a> {
        let tiles = |x: &'a [u16], y: &'a [u16]| {
            x[rows.clone()].iter().zip(&y[rows.clone()]).map(|(&x, &y)| Tile { x, y })
        };
        let places = tiles(self.x, self.y).zip(tiles(self.home_x, self.home_y));
        let ants = self.id[rows.clone()].iter().zip(places).zip(&self.mind[rows.clone()]);
        ants.map(|((&id, (tile, home)), &mind)| Ant { id, tile, home, mind })
    }
}

impl<'a> AntColumnsMut<'a> {
    /// Chunks of `length` rows, to zip with a value for each job.
    pub(super) fn par_chunks(self, length: usize) -> impl IndexedParallelIterator<Item = AntColumnsMut<'a>> {
        let chunks = (
            self.id.par_chunks_mut(length),
            self.x.par_chunks_mut(length),
            self.y.par_chunks_mut(length),
            self.home_x.par_chunks_mut(length),
            self.home_y.par_chunks_mut(length),
            self.mind.par_chunks_mut(length),
        );
        chunks.into_par_iter().map(|(id, x, y, home_x, home_y, mind)| Self { id, x, y, home_x, home_y, mind })
    }

    /// Takes the rows from `row` on away, and gives them.
    pub(super) fn split_off(&mut self, row: usize) -> Self {
        fn rest<'a, T>(column: &mut &'a mut [T], row: usize) -> &'a mut [T] {
            column.split_off_mut(row..).expect("the row is in the table")
        }
        Self {
            id: rest(&mut self.id, row),
            x: rest(&mut self.x, row),
            y: rest(&mut self.y, row),
            home_x: rest(&mut self.home_x, row),
            home_y: rest(&mut self.home_y, row),
            mind: rest(&mut self.mind, row),
        }
    }

    /// Only these `rows`. The compiler then knows that all columns have one length.
    #[inline(always)]
    pub(super) fn part(&mut self, rows: Range<usize>) -> AntColumnsMut<'_> {
        AntColumnsMut {
            id: &mut self.id[rows.clone()],
            x: &mut self.x[rows.clone()],
            y: &mut self.y[rows.clone()],
            home_x: &mut self.home_x[rows.clone()],
            home_y: &mut self.home_y[rows.clone()],
            mind: &mut self.mind[rows],
        }
    }
}

impl From<Ant> for Row {
    #[inline(always)]
    fn from(Ant { id, tile, home, mind }: Ant) -> Self {
        Self { id, x: tile.x, y: tile.y, home_x: home.x, home_y: home.y, mind }
    }
}

impl From<Row> for Ant {
    #[inline(always)]
    fn from(Row { id, x, y, home_x, home_y, mind }: Row) -> Self {
        Self { id, tile: Tile { x, y }, home: Tile { x: home_x, y: home_y }, mind }
    }
}
