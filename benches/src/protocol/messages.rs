//! What the facts of each message mean, written and read in one place for both sides.

use std::{num::NonZeroUsize, time::Duration};

use swarmbench_reports::{Machine, units};

use super::Facts;
use crate::{
    contract::{Description, Request, Slice, Source},
    host::evict,
};

/// What a contestant that is not told assumes a pass to take.
const USUAL_PASS_NS: f64 = 1e6;

/// The state of the caches and the workers when a pass begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Cache {
    /// Passes follow each other at once
    #[default]
    Warm,
    /// Caches and branch history are evicted before each pass
    Cold,
    /// As in a game: caches are evicted, the workers sleep, and the pass is called from outside their pool
    Frame,
}

impl Cache {
    const ALL: [Self; 3] = [Self::Warm, Self::Cold, Self::Frame];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Warm => "warm",
            Self::Cold => "cold",
            Self::Frame => "frame",
        }
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.name() == name)
    }

    /// The modes that a program obeys, by its reply to `hello`. One that lists none is from before `frame`,
    /// and would take that for `warm`.
    pub(crate) fn obeyed(hello: &Facts) -> Vec<Self> {
        let Some(listed) = hello.text("caches") else { return vec![Self::Warm, Self::Cold] };
        let is_listed = |mode: &Self| listed.split(',').any(|name| name.trim() == mode.name());
        Self::ALL.into_iter().filter(|mode| *mode == Self::Warm || is_listed(mode)).collect()
    }
}

/// What one sample is to be. Our own variants are asked in the same terms as outside programs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeRequest {
    /// Passes go on until the sample has taken this long.
    pub(crate) budget: Duration,
    /// About what a pass over the whole input takes.
    pub(crate) expected_ns: f64,
    pub(crate) cache: Cache,
    /// The items to time. A slice that is not the whole runs once, without a warm-up.
    pub(crate) slice: Slice,
    /// The first of the cores that an outside program is asked to pin its threads to.
    pub(crate) first_core: Option<usize>,
}

impl TimeRequest {
    /// Adds this request to the `facts` that name a case.
    pub(crate) fn write(&self, facts: Facts) -> Facts {
        let is_sliced = self.slice != Slice::WHOLE;
        facts
            .with("budget_ns", self.budget.as_nanos())
            .with("expect_ns", self.expected_ns as u64)
            .with("cache", self.cache.name())
            .with_optional("evict_bytes", (self.cache != Cache::Warm).then(evict::bytes))
            .with_optional("stride", is_sliced.then_some(self.slice.stride))
            .with_optional("first", is_sliced.then_some(self.slice.first))
            .with_optional("first_core", self.first_core)
    }

    pub(crate) fn read(facts: &Facts) -> Result<Self, String> {
        let stride = facts.optional::<NonZeroUsize>("stride")?.map_or(1, usize::from);
        let cache = facts.text("cache").unwrap_or(Cache::Warm.name());
        Ok(Self {
            budget: Duration::from_nanos(facts.optional("budget_ns")?.unwrap_or(0)),
            expected_ns: facts.optional("expect_ns")?.unwrap_or(USUAL_PASS_NS),
            cache: Cache::named(cache).ok_or_else(|| format!("cache cannot be {cache:?}"))?,
            slice: Slice::through(facts.optional("first")?.unwrap_or(0), stride),
            first_core: facts.optional("first_core")?,
        })
    }
}

/// What one sample found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Times {
    /// The mean time of a pass.
    pub(crate) pass_ns: f64,
    /// For a sequence, the mean time of each frame. An outside program may leave it empty.
    pub(crate) frame_ns: Vec<f64>,
}

impl Times {
    /// The most by which the mean of a program's frames may differ from the pass that it gives.
    const MEAN_SLACK: f64 = 1.1;

    pub(crate) fn write(&self) -> Facts {
        let facts = Facts::default().with("pass_ns", self.pass_ns);
        let frames = self.frame_ns.iter().enumerate();
        frames.fold(facts, |facts, (frame, ns)| facts.with(&format!("frame_ns.{frame}"), ns))
    }

    /// Reads the reply about an input of so many `frames`, which are 0 unless it is a sequence.
    pub(crate) fn read(reply: &Facts, frames: usize) -> Result<Self, String> {
        let pass_ns = reply.required::<f64>("pass_ns").ok().filter(|ns| ns.is_normal() && *ns > 0.0);
        let pass_ns = pass_ns.ok_or("it gave no pass_ns above zero")?;
        if frames == 0 || reply.under("frame_ns.").next().is_none() {
            return Ok(Self { pass_ns, frame_ns: Vec::new() });
        }
        let frame_ns = (0..frames).map(|frame| reply.required(&format!("frame_ns.{frame}")));
        let frame_ns = frame_ns.collect::<Result<Vec<f64>, _>>()?;
        let mean_ns = frame_ns.iter().sum::<f64>() / frames as f64;
        let agrees = (1.0 / Self::MEAN_SLACK..Self::MEAN_SLACK).contains(&(mean_ns / pass_ns));
        match agrees && frame_ns.iter().all(|&ns| ns >= 0.0) {
            true => Ok(Self { pass_ns, frame_ns }),
            false => {
                Err(format!("its pass_ns of {pass_ns} is not the mean of its frame_ns, which is {mean_ns}"))
            }
        }
    }
}

/// The name of the fact that carries this kind of file.
pub(crate) fn file_fact(source: Source) -> String {
    format!("file.{}", source.option().trim_start_matches('-'))
}

impl Facts {
    /// With the parameters of `request`, each as a `default.` or as a `param.`.
    pub(crate) fn with_params(self, description: &Description, request: &Request) -> Self {
        request.params.iter().fold(self, |facts, (name, value)| {
            let kind = if description.is_default(name, value) { "default" } else { "param" };
            facts.with(&format!("{kind}.{name}"), units::value(value))
        })
    }
}

/// The fields of a machine that a reply to `hello` carries, by the names of their facts.
fn build_fields(machine: &mut Machine) -> [(&'static str, &mut String); 7] {
    [
        ("simd", &mut machine.simd),
        ("rustc", &mut machine.rustc),
        ("profile", &mut machine.profile),
        ("opt_level", &mut machine.opt_level),
        ("target_features", &mut machine.target_features),
        ("commit", &mut machine.commit),
        ("swarmbench_commit", &mut machine.swarmbench_commit),
    ]
}

/// What a reply to `hello` says of a `build`.
pub(crate) fn build_facts(mut build: Machine) -> Facts {
    let facts = Facts::default().with("caches", Cache::ALL.map(Cache::name).join(","));
    build_fields(&mut build).into_iter().fold(facts, |facts, (name, value)| facts.with(name, value))
}

/// `machine` with the build of a reply to `hello` in place of its own. What that does not say is empty.
pub(crate) fn read_build(hello: &Facts, mut machine: Machine) -> Machine {
    for (name, field) in build_fields(&mut machine) {
        *field = hello.text(name).unwrap_or_default().to_owned();
    }
    machine
}
