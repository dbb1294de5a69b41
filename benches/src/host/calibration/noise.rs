//! How steady the clock and the processor are.

use std::{hint::black_box, time::Instant};

use swarmbench_engine::Random;
use swarmbench_reports::Ratio;

/// The noise is that of about a millisecond of arithmetic, timed this often.
const NOISE_STEPS: u64 = 1_000_000;
const NOISE_SAMPLES: usize = 500;

/// How much the time of one fixed piece of work varies.
pub(crate) struct Noise {
    /// What it costs to read the clock.
    pub(crate) clock_ns: f64,
    pub(crate) median_ns: f64,
    /// The distance between the quartiles, as a share of the median.
    pub(crate) spread: f64,
    /// The 99th percentile over the median.
    pub(crate) tail: f64,
    /// Odd samples against even ones: what two identical variants would show.
    pub(crate) same_code: Option<Ratio>,
}

pub(crate) fn noise() -> Noise {
    let time_ns = |work: &dyn Fn()| {
        let start = Instant::now();
        work();
        start.elapsed().as_nanos() as f64
    };
    let clock_ns =
        time_ns(&|| (0..NOISE_STEPS).for_each(|_| _ = black_box(Instant::now()))) / NOISE_STEPS as f64;
    let work = || {
        let mut random = Random::new(black_box(1), 0, 0);
        black_box((0..NOISE_STEPS).fold(0, |sum, _| sum ^ random.next_u64()));
    };
    let mut samples: Vec<f64> = (0..NOISE_SAMPLES).map(|_| time_ns(&work)).collect();
    let (even, odd): (Vec<_>, Vec<_>) = samples.as_chunks().0.iter().map(|&[even, odd]| (even, odd)).unzip();
    samples.sort_unstable_by(f64::total_cmp);
    let at = |percent: usize| samples[NOISE_SAMPLES * percent / 100];
    Noise {
        clock_ns,
        median_ns: at(50),
        spread: (at(75) - at(25)) / at(50),
        tail: at(99) / at(50),
        same_code: Ratio::paired(&odd, &even),
    }
}
