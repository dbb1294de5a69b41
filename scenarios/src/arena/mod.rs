//! The `arena` scenario.
