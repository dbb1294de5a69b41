//! How finely the wall clock tells time.

use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

/// Enough readings to see a clock of 100 ns step many times.
const READINGS: usize = 2000;

/// The step of a clock that can be read twice within one, such as Windows' 100 ns. For any other it is 1 ns.
pub(crate) fn tick() -> Duration {
    static TICK: LazyLock<Duration> = LazyLock::new(|| {
        let start = Instant::now();
        tick_of(&(0..READINGS).map(|_| start.elapsed()).collect::<Vec<_>>())
    });
    *TICK
}

fn tick_of(readings: &[Duration]) -> Duration {
    let steps = readings.windows(2).map(|pair| pair[1] - pair[0]);
    let stands_still = steps.clone().any(|step| step.is_zero());
    let least = steps.filter(|step| !step.is_zero()).min();
    least.filter(|_| stands_still).unwrap_or(Duration::from_nanos(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coarse_clock_is_told_from_a_slow_one() {
        let read_every_30_ns = |tick_ns: u64| {
            let readings = (0..50).map(|reading| Duration::from_nanos(reading * 30 / tick_ns * tick_ns));
            tick_of(&readings.collect::<Vec<_>>()).as_nanos()
        };
        assert_eq!([1, 10, 100].map(read_every_30_ns), [1, 1, 100]);
    }
}
