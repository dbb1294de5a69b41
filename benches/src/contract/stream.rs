//! How a workload says that memory bandwidth bounds it.

/// The metric by which a variant says what one pass must read and write. The harness turns it into
/// `gb_per_s` and `bandwidth_share`.
pub(crate) const BYTES_MOVED: &str = "bytes_moved";

/// A kind of plain pass over memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    /// Reads each byte.
    Read,
    /// Reads each byte, changes it and writes it back.
    InPlace,
    /// Reads each byte, and writes it to another buffer.
    Copy,
}

impl Stream {
    /// The bytes read and written in a pass over `bytes`.
    pub(crate) fn bytes_moved(self, bytes: usize) -> f64 {
        bytes as f64 * if self == Self::Read { 1.0 } else { 2.0 }
    }
}

/// The plain passes that are sampled beside a workload's variants.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MemoryBound {
    pub(crate) item_bytes: usize,
    pub(crate) streams: &'static [Stream],
}
