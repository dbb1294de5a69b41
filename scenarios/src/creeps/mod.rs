//! The `creeps` scenario.
