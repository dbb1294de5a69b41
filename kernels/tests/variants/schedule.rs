//! The variants of `schedule`.
