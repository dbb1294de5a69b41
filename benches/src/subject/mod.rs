//! Whatever can answer and be sampled, and the groups in which they compete.

mod bandwidth;
mod contestant;
mod group;
mod program;

use std::sync::Arc;

pub(crate) use self::{
    bandwidth::BandwidthPass,
    contestant::{Contestant, ContestantCase, ContestantCommand, InputFiles},
    group::Group,
    program::{Program, ProgramCase},
};
use crate::contract::erased::AnyMethod;

/// Something that can answer and be sampled.
pub(crate) enum Subject {
    /// One of this build's variants, after its set-up.
    Variant(Arc<dyn AnyMethod>),
    /// A plain pass over as much memory as the variants touch. It is never checked, ranked or saved.
    Bandwidth(BandwidthPass),
    /// A user's own program, which reads the input from arrays.
    Contestant(ContestantCase),
    /// A variant in a build of swarmbench, which makes the input itself.
    Build(ProgramCase),
}

/// Who runs a subject's passes and holds the clock.
pub(crate) enum Runner<'a> {
    Here(&'a dyn AnyMethod),
    Outside(&'a ProgramCase),
}

impl Subject {
    pub(crate) fn runner(&self) -> Runner<'_> {
        match self {
            Self::Variant(method) => Runner::Here(&**method),
            Self::Bandwidth(pass) => Runner::Here(pass),
            Self::Contestant(contestant) => Runner::Outside(&contestant.case),
            Self::Build(case) => Runner::Outside(case),
        }
    }
}
