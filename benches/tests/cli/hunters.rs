//! The `hunters` scenario on the command line.
