//! Tests of `ants`: single rules on staged scenes, and whole generated worlds.

mod generated;
mod rules;
