//! The plainest passes over memory. No kernel that touches the same bytes can be much faster.

use std::hint::black_box;

use swarmbench_engine::{prefetch, vectorised};

/// The metric by which a variant says what one pass must read and write. The harness turns it into
/// `gb_per_s` and `bandwidth_share`.
pub(crate) const BYTES_MOVED: &str = "bytes_moved";

/// A cache line, so that no vector straddles two.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Line([u64; 8]);

/// The hardware stops prefetching at the end of each page. A page ahead covers the gap.
const LINES_AHEAD: usize = 64;

/// A kind of pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    /// Reads each byte.
    Read,
    /// Reads each byte, changes it and writes it back.
    InPlace,
    /// Reads each byte, and writes it to another buffer.
    Copy,
}

/// At least `bytes` of memory, written once so that its pages are its own.
pub(crate) fn buffer(bytes: usize) -> Vec<Line> {
    vec![Line([1; 8]); bytes.div_ceil(size_of::<Line>())]
}

impl Stream {
    /// The bytes read and written in a pass over `bytes`.
    pub(crate) fn bytes_moved(self, bytes: usize) -> f64 {
        bytes as f64 * if self == Self::Read { 1.0 } else { 2.0 }
    }

    /// One pass over `lines` on this thread. Only a copy reads `source`, which is as long.
    pub(crate) fn pass(self, lines: &mut [Line], source: &[Line]) {
        vectorised(
            #[inline(always)]
            || match self {
                Self::Read => {
                    let mut sum = [0; 8];
                    each_line(lines, |line| sum = std::array::from_fn(|word| sum[word] ^ line.0[word]));
                    black_box(sum);
                }
                Self::InPlace => each_line(lines, |line| line.0 = line.0.map(|word| !word)),
                Self::Copy => lines.copy_from_slice(source),
            },
        );
    }
}

#[inline(always)]
fn each_line(lines: &mut [Line], mut work: impl FnMut(&mut Line)) {
    for line in lines {
        prefetch(std::slice::from_ref(line), LINES_AHEAD);
        work(line);
    }
}
