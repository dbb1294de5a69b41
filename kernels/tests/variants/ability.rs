//! The variants of `ability`.
