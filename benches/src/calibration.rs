//! Measures this machine's bandwidth and timing noise.

use std::{
    hint::black_box,
    sync::Barrier,
    time::{Duration, Instant},
};

use rayon::ThreadPoolBuilder;
use swarmbench_engine::Random;
use swarmbench_reports::Ratio;

use crate::{
    Error,
    bandwidth::{self, Stream},
    machine,
};

pub(crate) const STREAMS: [Stream; 3] = [Stream::Read, Stream::InPlace, Stream::Copy];

/// For processors that do not say how large their caches are.
const USUAL_L2_BYTES: u64 = 512 << 10;
const LEAST_MEMORY_BYTES: u64 = 256 << 20;

/// Each rate is the median of so many samples, each of which passes over at least so many bytes.
const SAMPLES: usize = 9;
const SAMPLE_BYTES: usize = 128 << 20;

/// The noise is that of about a millisecond of arithmetic, timed this often.
const NOISE_STEPS: u64 = 1_000_000;
const NOISE_SAMPLES: usize = 500;

/// The rates of one thread count on one size.
pub(crate) struct Bandwidth {
    pub(crate) threads: usize,
    /// `cache` or `memory`.
    pub(crate) level: &'static str,
    /// What all threads together pass over.
    pub(crate) bytes: usize,
    /// Bytes read and written each nanosecond, in the order of [`STREAMS`].
    pub(crate) gb_per_s: [f64; 3],
}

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

/// In cache and in main memory, on 1, 2, 4 and so on threads, and on all cores.
pub(crate) fn bandwidths() -> Result<Vec<Bandwidth>, Error> {
    let (caches, cores) = (machine::cache_bytes(), machine::cores());
    // With a copy's source, a quarter of L2 leaves half of it free.
    let cache = caches.get(1).unwrap_or(&USUAL_L2_BYTES) / 4;
    let memory =
        caches.last().map_or(0, |last| 5 * last).max(LEAST_MEMORY_BYTES).min(machine::memory_bytes() / 8);
    let counts = (0..).map(|power| 1 << power).take_while(|&threads| threads < cores).chain([cores]);
    let cases =
        counts.flat_map(|threads| [(threads, "cache", cache), (threads, "memory", memory / threads as u64)]);
    cases.map(|(threads, level, each)| measure(threads, level, each as usize)).collect()
}

/// Each thread passes over `each` bytes that it has touched first, and all start together.
fn measure(threads: usize, level: &'static str, each: usize) -> Result<Bandwidth, Error> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")))?;
    let (passes, barrier) = (SAMPLE_BYTES.div_ceil(each), Barrier::new(threads));
    let spans = pool.broadcast(|_| {
        let (mut lines, source) = (bandwidth::buffer(each), bandwidth::buffer(each));
        [(); SAMPLES].map(|()| {
            STREAMS.map(|stream| {
                barrier.wait();
                let start = Instant::now();
                (0..passes).for_each(|_| stream.pass(black_box(&mut lines), &source));
                (start, Instant::now())
            })
        })
    });
    let gb_per_s = std::array::from_fn(|kind| {
        let mut times: [Duration; SAMPLES] = std::array::from_fn(|sample| {
            let spans = spans.iter().map(|spans| spans[sample][kind]);
            spans
                .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
                .map_or(Duration::ZERO, |(start, end)| end - start)
        });
        times.sort_unstable();
        STREAMS[kind].bytes_moved(each * threads * passes) / times[SAMPLES / 2].as_nanos() as f64
    });
    Ok(Bandwidth { threads, level, bytes: each * threads, gb_per_s })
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
