//! Input generators and map readers.
