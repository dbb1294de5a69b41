//! What `simulate` writes beside its metrics, a file for each format.

pub(crate) mod gif;
pub(crate) mod png;
pub(crate) mod trace;
