//! The spread of single queries, ticks or passes.

use hdrhistogram::Histogram;
use serde::{Deserialize, Serialize};

const PERCENTILES: [f64; 7] = [50.0, 75.0, 90.0, 95.0, 99.0, 99.9, 99.99];

/// With three samples expected above a percentile, the largest lies above it 19 times in 20.
const SAMPLES_ABOVE: f64 = 3.0;

/// A summary of single timings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Latency {
    /// What was timed, such as `query`, `tick` or `pass`.
    pub of: String,
    /// How many were.
    pub count: u64,
    /// The percentiles that so many support, rising.
    pub percentiles: Vec<Percentile>,
    /// The longest, exactly.
    pub max_ns: u64,
}

/// One point of a [`Latency`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Percentile {
    /// The share that took no longer, from 0 to 100.
    pub percent: f64,
    /// The time, to three digits.
    pub ns: u64,
}

impl Latency {
    /// The timings that are needed to state a percentile below 100.
    pub const fn count_for(percent: f64) -> u64 {
        (SAMPLES_ABOVE * 100.0 / (100.0 - percent)).round() as u64
    }

    /// The time at `percent`, if it is listed.
    pub fn at(&self, percent: f64) -> Option<u64> {
        self.percentiles.iter().find(|point| point.percent == percent).map(|point| point.ns)
    }
}

/// Collects timings of any length in a histogram.
#[derive(Clone, Debug)]
pub struct LatencyRecorder {
    histogram: Histogram<u64>,
    max_ns: u64,
}

impl Default for LatencyRecorder {
    fn default() -> Self {
        Self { histogram: Histogram::new(3).expect("three digits are allowed"), max_ns: 0 }
    }
}

impl LatencyRecorder {
    /// Adds one timing.
    pub fn record(&mut self, ns: u64) {
        // `saturating_record` would clamp to the range seen so far; `record` widens it.
        self.histogram.record(ns).expect("the range grows to hold any duration");
        self.max_ns = self.max_ns.max(ns);
    }

    /// The number of timings so far.
    pub fn count(&self) -> u64 {
        self.histogram.len()
    }

    /// The summary, with `of` as the name of what was timed. `None` if nothing was.
    pub fn summary(&self, of: &str) -> Option<Latency> {
        let count = self.count();
        let supported = |&percent: &f64| count >= Latency::count_for(percent);
        let point = |percent| Percentile {
            percent,
            ns: self.histogram.value_at_percentile(percent).min(self.max_ns),
        };
        let percentiles = PERCENTILES.into_iter().filter(supported).map(point).collect();
        (count > 0).then(|| Latency { of: of.to_owned(), count, percentiles, max_ns: self.max_ns })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(times: impl IntoIterator<Item = u64>) -> Latency {
        let mut recorder = LatencyRecorder::default();
        times.into_iter().for_each(|ns| recorder.record(ns));
        recorder.summary("query").unwrap()
    }

    #[test]
    fn five_seconds_among_microseconds_is_not_clamped() {
        let stalls =
            |count| (0..300).map(move |index| if index < 300 - count { 1000 } else { 5_000_000_000 });
        let once = summary(stalls(1));
        assert_eq!((once.at(50.0), once.at(99.0), once.max_ns), (Some(1000), Some(1000), 5_000_000_000));
        assert_eq!(summary(stalls(4)).at(99.0), Some(5_000_000_000));
    }

    #[test]
    fn a_percentile_needs_enough_samples() {
        assert_eq!(summary(1..=5).percentiles, []);
        assert_eq!(summary(1..=299).at(99.0), None);
        assert_eq!(summary(1..=300).at(99.0), Some(297));
    }
}
