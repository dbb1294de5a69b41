//! The `arena` scenario on the command line.
