//! Periodic work, spread evenly over its period so that no tick is much longer than another.

use std::ops::Range;

/// The part of `total` things whose turn it is at `tick`, when each has one turn in `period` ticks.
pub(super) fn round_robin(total: usize, tick: u32, period: u32) -> Range<usize> {
    let edge = |step: u32| (total as u64 * u64::from(step)).div_ceil(u64::from(period)) as usize;
    edge(tick % period)..edge(tick % period + 1)
}
