//! The two scans take turns, and each goes down the map a slice a tick. This says which rows are next.

use std::ops::Range;

use super::{board::Kind, ground::Ground, rota::turn};

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Scanner {
    kind: Kind,
    /// The next row of chunks.
    row: usize,
    /// The checks that it may still make. A row is never cut, so this can fall below 0.
    credit: i64,
    /// The targets that this scan has found so far, whether or not they could be listed.
    found: usize,
}

impl Default for Scanner {
    fn default() -> Self {
        Self { kind: Kind::Enemy, row: 0, credit: 0, found: 0 }
    }
}

impl Ground {
    /// Runs this tick's slice. `scan` offers the board every target of a kind in some rows of chunks,
    /// and counts those that it found.
    pub(super) fn scan(&mut self, scan: impl FnOnce(&mut Self, Kind, Range<usize>) -> usize) {
        let Scanner { kind, row: first, mut credit, found } = self.scanner;
        let (parameters, side) = (self.parameters, self.charted.width());
        let checks = [parameters.enemies_per_cycle, parameters.chunks_per_cycle][kind as usize];
        credit += turn(checks, self.now, parameters.freq_targets).len() as i64;
        // A scan takes at least a cycle, or a map with few enemies would be read whole in one tick.
        let (mut row, last) = (first, side.min(first + side.div_ceil(parameters.freq_targets as usize)));
        while credit > 0 && row < last {
            credit -= if kind == Kind::Enemy { self.enemies.in_row[row].into() } else { side as i64 };
            row += 1;
        }
        let found = found + scan(self, kind, first..row);
        self.scanner = Scanner { kind, row, credit: credit.min(0), found };
        if row == side {
            self.messages.targets[kind as usize].report_rise(found, self.now);
            let kind = Kind::ALL[1 - kind as usize];
            self.scanner = Scanner { kind, ..Scanner::default() };
        }
    }
}
