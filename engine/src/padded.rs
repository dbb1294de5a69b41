//! Keeps values that different threads write off each other's cache lines.

/// A value on two cache lines of its own or more, because processors prefetch lines in pairs.
#[derive(Clone, Debug)]
#[repr(align(128))]
pub(crate) struct Padded<T>(pub(crate) T);
