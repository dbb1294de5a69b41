//! The plainest passes over memory. No kernel that touches the same bytes can be much faster.

use std::hint::black_box;

use swarmbench_engine::{prefetch, vectorised};

use crate::contract::Stream;

/// A cache line, so that no vector straddles two.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Line([u64; 8]);

/// The hardware stops prefetching at the end of each page. A page ahead covers the gap.
const LINES_AHEAD: usize = 64;

/// At least `bytes` of memory, written once so that its pages are its own.
pub(crate) fn buffer(bytes: usize) -> Vec<Line> {
    vec![Line([1; 8]); bytes.div_ceil(size_of::<Line>())]
}

/// One pass of `stream` over `lines` on this thread. Only a copy reads `source`, which is as long.
pub(crate) fn pass(stream: Stream, lines: &mut [Line], source: &[Line]) {
    vectorised(
        #[inline(always)]
        || match stream {
            Stream::Read => {
                let mut sum = [0; 8];
                each_line(lines, |line| sum = std::array::from_fn(|word| sum[word] ^ line.0[word]));
                black_box(sum);
            }
            Stream::InPlace => each_line(lines, |line| line.0 = line.0.map(|word| !word)),
            Stream::Copy => lines.copy_from_slice(source),
        },
    );
}

#[inline(always)]
fn each_line(lines: &mut [Line], mut work: impl FnMut(&mut Line)) {
    for line in lines {
        prefetch(std::slice::from_ref(line), LINES_AHEAD);
        work(line);
    }
}
