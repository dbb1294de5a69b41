//! The adapter that makes any scenario a workload whose pass is one tick.

use swarmbench_scenarios::{
    ParseError,
    scenario::{Picture, Scenario, Setup},
};

use super::level::Level;
use crate::{
    Checksum, Cost, Description, Error, Footprint, Param, Request, Source, Variant, Workload,
    contract::{
        TYPICAL, files,
        simulation::{AnyWorld, Worlds},
    },
};

/// The bytes that a stepper's tables and buffers take even in the smallest world.
const FIXED_BYTES: f64 = 100e3;

/// Finds whatever would keep a scenario from running on the text of a map.
pub type MapCheck = fn(&str) -> Result<(), ParseError>;

/// What the command line must know of a scenario beyond its rules. With it, [`Settled`] of the scenario is a
/// workload, which `simulate` and `--preset` serve too.
pub trait Listed: Scenario {
    /// The size when no `--size` is given.
    const SIZE: usize;
    /// The size in the tour, if it has a place there.
    const TOUR_SIZE: Option<usize> = None;
    /// The memory of the hungriest stepper at its peak, as a multiple of [`Scenario::bytes`].
    const STEPPER_SHARE: f64 = 2.0;
    /// About what a window of ticks takes, for a stepper that states no cost of its own.
    const COST: Cost = Cost::per_item(1000.0);
    /// About what it takes to settle a world.
    const SETTLING_COST: Cost = Cost::per_item(10_000.0);
    /// The variant that is the [default baseline](Description::typical).
    const TYPICAL: &'static str = TYPICAL;
    /// The steps of its [ladder](Description::ladder), if it has one.
    const LADDER: &'static [&'static str] = &[];
    /// `Some` if it takes `--map`.
    const MAP_CHECK: Option<MapCheck> = None;

    /// The variants, with `reference` and `tuned` among them.
    fn steppers() -> Vec<Variant<Settled<Self>>>;
}

/// The input of a scenario: a settled world `S`. The answer is that world after a window of ticks.
pub struct Settled<S> {
    /// `None` once a variant has taken it to run in place.
    world: Option<S>,
    agents: usize,
    window: usize,
    /// The line that shows which map was read.
    map_line: Option<String>,
}

impl<S> Settled<S> {
    /// The world from which every sample starts.
    pub fn world(&self) -> &S {
        self.world.as_ref().expect("a world that was taken is not restored from")
    }

    /// Gives the world up to a variant that runs it in place.
    pub(super) fn take(&mut self) -> Option<S> {
        self.world.take()
    }
}

fn setup<S: Listed>(request: &Request) -> Result<Setup, Error> {
    let mut setup = Setup::new::<S>(request.size(), request.seed()).map_err(Error::new)?;
    if let Some(text) = &request.preset {
        setup = setup.with_preset(text).map_err(|fault| in_preset(request, &fault))?;
    }
    if let Some((file, check)) = request.file(Source::Map).zip(S::MAP_CHECK) {
        let text = files::read_text(file)?;
        check(&text).map_err(|fault| Error::at_line(file, fault.line(), fault))?;
        setup = setup.with_map(&text);
    }
    let set = |setup: Setup, (name, value)| setup.with(name, serde_json::Value::clone(value));
    request.params.iter().try_fold(setup, set).map_err(Error::new)
}

fn in_preset(request: &Request, fault: &ParseError) -> Error {
    Error::at_line(request.file(Source::Preset).unwrap_or("default".as_ref()), fault.line(), fault)
}

fn new_world<S: Listed>(request: &Request) -> Result<AnyWorld, Error> {
    Ok(Box::new(S::new(&setup::<S>(request)?).map_err(|fault| in_preset(request, &fault))?))
}

impl<S: Listed> Workload for Settled<S> {
    type Answer = S;

    fn describe() -> Description {
        let defaults = Setup::new::<S>(1, 0).expect("any size from 1 up works");
        let mut description = Description::scenario(S::NAME, S::ABOUT)
            .version(S::VERSION)
            .item(S::AGENT)
            .size(S::SIZE)
            .typical(S::TYPICAL)
            .ladder(S::LADDER)
            .cost(S::COST)
            .input_cost(S::SETTLING_COST)
            .reads(Source::Preset);
        for parameter in S::PARAMETERS {
            let default = defaults.values().iter().find(|(name, _)| *name == parameter.name);
            let (_, default) = default.expect("the first preset gives every parameter its default");
            description.params.push(Param::new(parameter.clone(), default.clone()));
        }
        description.sources.extend(S::MAP_CHECK.map(|_| Source::Map));
        description.tour_size = S::TOUR_SIZE;
        description.worlds = Some(Worlds { defaults, presets: S::PRESETS, create: new_world::<S> });
        description
    }

    fn variants() -> Vec<Variant<Self>> {
        S::steppers()
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let setup = setup::<S>(request)?;
        let world_bytes = S::bytes(&setup);
        let stepper_bytes =
            FIXED_BYTES + S::STEPPER_SHARE * world_bytes + S::scratch_bytes(&setup, request.threads());
        // Beside the snapshot, the reference's answer is kept while the others are checked.
        Ok(Footprint::new(2.0 * world_bytes, stepper_bytes))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        let progress = |share| request.show_progress(share, "settling the world");
        let world =
            S::settled(&setup::<S>(request)?, &progress).map_err(|fault| in_preset(request, &fault))?;
        // A user's scenario may have maps of its own kind, which get no line.
        let level = request.file(Source::Map).and_then(|file| Level::read(file, &request.level).ok());
        let map_line = level.map(|level| level.ground() + ".");
        Ok(Self { agents: world.agents(), window: world.window(), map_line, world: Some(world) })
    }

    fn items(&self) -> usize {
        self.agents
    }

    fn window(&self) -> usize {
        self.window
    }

    fn digest(&self) -> Checksum {
        self.world().checksum()
    }

    fn notes(&self) -> Vec<String> {
        self.map_line.iter().cloned().chain(self.world().notes()).collect()
    }

    fn draw(&self, later: Option<&S>, side: usize) -> Option<Picture> {
        Some(later.unwrap_or(self.world()).draw(side))
    }

    fn checksum(world: &S) -> Checksum {
        world.checksum()
    }

    fn difference(&self, expected: &S, actual: &S) -> String {
        expected.difference(actual)
    }

    fn validate(&self, world: &S) -> Result<(), String> {
        world.validate()
    }

    fn smaller(&self, request: &Request, size: usize) -> Option<Self> {
        // A preset that places every agent itself has only one size.
        Self::make(&request.with_size(size)).ok().filter(|smaller| smaller.agents < self.agents)
    }
}
