//! Cuts a job into batches whose scratch stays in the level 1 cache.

use std::ops::Range;

/// The ants of a batch. It is also how far ahead their tiles are fetched: about a microsecond,
/// which covers a miss in both the cache and the page table.
pub(super) const BATCH: usize = 256;

/// The batches of `rows`, each with the one that follows it, which is empty at the end.
#[inline(always)]
pub(super) fn with_next(rows: Range<usize>) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let end = rows.end;
    rows.step_by(BATCH).map(move |first| (at(first, end), at(first + BATCH, end)))
}

/// The batch that starts at `first`, cut off at `end`.
#[inline(always)]
pub(super) fn at(first: usize, end: usize) -> Range<usize> {
    first.min(end)..(first + BATCH).min(end)
}
