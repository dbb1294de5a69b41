//! The `ability` kernel.
