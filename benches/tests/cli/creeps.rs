//! The `creeps` scenario on the command line.
