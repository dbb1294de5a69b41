//! The adapter that makes any scenario a workload whose pass is one tick.

use std::marker::PhantomData;

use swarmbench_engine::Phases;
use swarmbench_scenarios::{
    ParseError,
    scenario::{Picture, Scenario, Setup, Stepper},
};

use crate::{
    Checksum, Description, Error, Footprint, Method, Param, Probe, Request, Source, Variant, Workload,
    contract::simulation::{Frame, Simulation, Worlds},
};

/// Finds whatever would keep a scenario from running on the text of a map.
pub(super) type MapCheck = fn(&str) -> Result<(), ParseError>;

/// What the command line must know of a scenario beyond its rules.
pub(super) trait Listed: Scenario {
    /// The size when no `--size` is given.
    const SIZE: usize;
    /// The size in the tour, if it has a place there.
    const TOUR_SIZE: Option<usize>;
    /// The memory of the hungriest stepper at its peak, as a multiple of [`Scenario::bytes`].
    const STEPPER_SHARE: f64;
    /// `Some` if it takes `--map`.
    const MAP_CHECK: Option<MapCheck> = None;

    /// The variants, with `reference` and `tuned` among them.
    fn steppers() -> Vec<Entry<Self>>;
}

/// A named [`Stepper`].
pub(super) struct Entry<S> {
    variant: Variant<Settled<S>>,
    simulate: fn(S) -> Box<dyn Simulation>,
}

impl<S: Listed> Entry<S> {
    pub(super) fn new<T: Stepper<S>>(name: &'static str) -> Self {
        Self {
            variant: Variant::new(name, Stepping::<T>(PhantomData)),
            simulate: |world| Box::new(Running(T::load(world), PhantomData)),
        }
    }
}

/// A settled world.
pub(super) struct Settled<S> {
    /// `None` once a variant has taken it to run in place.
    world: Option<S>,
    agents: usize,
    window: usize,
}

impl<S: Listed> Settled<S> {
    fn world(&self) -> &S {
        self.world.as_ref().expect("a world that was taken is not restored from")
    }
}

fn setup<S: Listed>(request: &Request) -> Result<Setup, Error> {
    let mut setup = Setup::new::<S>(request.size(), request.seed()).map_err(Error::new)?;
    if let Some(text) = &request.preset {
        setup = setup.with_preset(text).map_err(|fault| in_preset(request, &fault))?;
    }
    if let Some((file, check)) = request.file(Source::Map).zip(S::MAP_CHECK) {
        let text = crate::files::read_text(file)?;
        check(&text).map_err(|fault| Error::at_line(file, fault.line(), fault))?;
        setup = setup.with_map(&text);
    }
    let set = |setup: Setup, (name, value): (&String, _)| setup.with(name, serde_json::Value::clone(value));
    request.params.iter().try_fold(setup, set).map_err(Error::new)
}

fn in_preset(request: &Request, fault: &ParseError) -> Error {
    Error::at_line(request.file(Source::Preset).unwrap_or("default".as_ref()), fault.line(), fault)
}

fn simulate<S: Listed>(request: &Request, variant: &str) -> Result<Box<dyn Simulation>, Error> {
    let entry = S::steppers().into_iter().find(|entry| entry.variant.erased.name == variant);
    let world = S::new(&setup::<S>(request)?).map_err(|fault| in_preset(request, &fault))?;
    Ok((entry.expect("plans hold only listed variants").simulate)(world))
}

impl<S: Listed> Workload for Settled<S> {
    type Answer = S;

    fn describe() -> Description {
        let defaults = Setup::new::<S>(1, 0).expect("any size from 1 up works");
        let mut description = Description::scenario(S::NAME, S::ABOUT)
            .version(S::VERSION)
            .item(S::AGENT)
            .size(S::SIZE)
            .reads(Source::Preset);
        description.params = S::PARAMETERS.iter().map(|known| Param::of_scenario(known, &defaults)).collect();
        description.sources.extend(S::MAP_CHECK.map(|_| Source::Map));
        description.tour_size = S::TOUR_SIZE;
        let simulate = simulate::<S>;
        description.worlds = Some(Worlds { defaults, presets: S::PRESETS, simulate });
        description
    }

    fn variants() -> Vec<Variant<Self>> {
        S::steppers().into_iter().map(|entry| entry.variant).collect()
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let world_bytes = S::bytes(&setup::<S>(request)?);
        // Beside the snapshot, the reference's answer is kept while the others are checked.
        Ok(Footprint::new(2.0 * world_bytes, S::STEPPER_SHARE * world_bytes))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        let progress = |share| request.show_progress(share, "settling the world");
        let world =
            S::settled(&setup::<S>(request)?, &progress).map_err(|fault| in_preset(request, &fault))?;
        Ok(Self { agents: world.agents(), window: world.window(), world: Some(world) })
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
        self.world().notes()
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

struct Stepping<T>(PhantomData<fn() -> T>);

impl<S: Listed, T: Stepper<S>> Method<Settled<S>> for Stepping<T> {
    type State = T;

    const NEEDS_RESTORE: bool = true;

    fn start(&self, input: &Settled<S>) -> T {
        T::load(input.world().clone())
    }

    fn start_in_place(&self, input: &mut Settled<S>) -> Option<T> {
        input.world.take().map(T::load)
    }

    fn restore(&self, input: &Settled<S>, stepper: &mut T) {
        stepper.reload(input.world());
    }

    fn pass(&self, _: &Settled<S>, stepper: &mut T, probe: &Probe) {
        stepper.tick(probe.phases());
    }

    fn answer(&self, _: &Settled<S>, stepper: T) -> S {
        stepper.into_world()
    }

    fn answer_metrics(&self, world: &S) -> Vec<(&'static str, f64)> {
        world.metrics()
    }
}

struct Running<S, T>(T, PhantomData<fn() -> S>);

impl<S: Scenario, T: Stepper<S>> Simulation for Running<S, T> {
    fn tick(&mut self, phases: Phases) {
        self.0.tick(phases);
    }

    fn audit(&mut self) {
        self.0.audit();
    }

    fn draw(&self, side: usize) -> Picture {
        self.0.world().draw(side)
    }

    fn finish(self: Box<Self>, picture_side: Option<usize>) -> Frame {
        let world = self.0.into_world();
        Frame {
            agents: world.agents(),
            checksum: world.checksum(),
            metrics: world.metrics(),
            notes: world.notes(),
            fault: world.validate().err(),
            picture: picture_side.map(|side| world.draw(side)),
        }
    }
}
