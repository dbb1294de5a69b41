//! The `schedule` kernel.
