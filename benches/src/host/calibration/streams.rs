//! How fast each kind of stream runs, in cache and in memory.

use std::{
    hint::black_box,
    sync::Barrier,
    time::{Duration, Instant},
};

use crate::{
    contract::{Error, Stream},
    host::{bandwidth, caches, machine, pools},
};

pub(crate) const STREAMS: [Stream; 3] = [Stream::Read, Stream::InPlace, Stream::Copy];

/// For processors that do not say how large their caches are.
const USUAL_L2_BYTES: u64 = 512 << 10;
const LEAST_MEMORY_BYTES: u64 = 256 << 20;

/// Each rate is the median of so many samples, each of which passes over at least so many bytes.
const SAMPLES: usize = 9;
const SAMPLE_BYTES: usize = 128 << 20;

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

/// In cache and in main memory, on 1, 2, 4 and so on threads, and on all cores.
pub(crate) fn bandwidths() -> Result<Vec<Bandwidth>, Error> {
    let caches = caches::sizes();
    let cores = machine::cores();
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
    let pool = pools::start(threads, "stream".to_owned())?;
    let passes = SAMPLE_BYTES.div_ceil(each);
    let barrier = Barrier::new(threads);
    let spans = pool.broadcast(|_| {
        let mut lines = bandwidth::buffer(each);
        let source = bandwidth::buffer(each);
        [(); SAMPLES].map(|()| {
            STREAMS.map(|stream| {
                barrier.wait();
                let start = Instant::now();
                (0..passes).for_each(|_| bandwidth::pass(stream, black_box(&mut lines), &source));
                start..Instant::now()
            })
        })
    });
    let gb_per_s = std::array::from_fn(|kind| {
        let mut times: [Duration; SAMPLES] = std::array::from_fn(|sample| {
            let spans = spans.iter().map(|spans| spans[sample][kind].clone());
            let together = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            together.map_or(Duration::ZERO, |span| span.end - span.start)
        });
        times.sort_unstable();
        STREAMS[kind].bytes_moved(each * threads * passes) / times[SAMPLES / 2].as_nanos() as f64
    });
    Ok(Bandwidth { threads, level, bytes: each * threads, gb_per_s })
}
