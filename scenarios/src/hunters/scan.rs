//! The two scans take turns, and each goes down the map a slice a tick. This says which rows are next.

use std::ops::Range;

use super::{
    ground::{Ground, Scanner},
    round_robin::round_robin,
    target::Kind,
};

impl Ground {
    /// Runs this tick's slice. `scan` offers every target of a kind in some rows of chunks, and counts
    /// the targets that it found.
    pub(super) fn scan(&mut self, scan: impl FnOnce(&mut Self, Kind, Range<usize>) -> usize) {
        let Scanner { kind, row: first, mut credit, found } = self.scanner;
        let parameters = self.parameters;
        let side = self.charted.width();
        let checks = [parameters.enemies_per_cycle, parameters.chunks_per_cycle][kind as usize];
        credit += round_robin(checks, self.now, parameters.freq_targets).len() as i64;
        // A scan takes at least a cycle, or a map with few enemies would be read whole in one tick.
        let mut row = first;
        let last = side.min(first + side.div_ceil(parameters.freq_targets as usize));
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
