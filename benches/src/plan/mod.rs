//! Decides what runs, and takes each group through verifying, measuring and recording.

pub(crate) mod build_comparison;
pub(crate) mod capacity;
mod cost_model;
mod execute;
mod fit;
mod keys;
mod map_folder;
mod names;
mod one_case;
mod options;
pub(crate) mod preset;
mod recorder;
pub(crate) mod resume;
mod run_group;
mod run_plan;
mod scen_folder;
mod select;
mod shard;
mod suite;
mod sweep;

pub(crate) use self::{
    execute::Finished,
    fit::Fit,
    keys::Digests,
    one_case::OneCase,
    options::{ContestantOptions, Contestants, Options},
    recorder::Recorder,
    run_plan::RunPlan,
    select::Select,
    shard::ShardChoice,
};
