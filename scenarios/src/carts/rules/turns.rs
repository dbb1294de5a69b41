//! Spreads periodic work evenly over the ticks of its period.

use std::ops::Range;

/// The range of `count` items whose turn it is, if each item has one turn in `period` ticks. Every tick
/// then has the same share of the work.
pub(super) fn round_robin(count: usize, period: u32, now: u32) -> Range<usize> {
    let start_of = |turn: u32| (count as u64 * u64::from(turn) / u64::from(period)) as usize;
    start_of(now % period)..start_of(now % period + 1)
}
