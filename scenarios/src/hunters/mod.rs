//! The `hunters` scenario.
