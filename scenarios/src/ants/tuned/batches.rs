//! Cuts a band into batches whose scratch stays in the level 1 cache.

use std::ops::Range;

/// The ants of a batch.
pub(super) const BATCH: usize = 256;

#[inline(always)]
pub(super) fn batches(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = rows.end;
    rows.step_by(BATCH).map(move |first| first..end.min(first + BATCH))
}
