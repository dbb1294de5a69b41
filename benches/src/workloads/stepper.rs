//! The adapter that makes a [`Stepper`] a variant, which can be timed and simulated.

use std::marker::PhantomData;

use swarmbench_engine::Phases;
use swarmbench_scenarios::scenario::{Picture, Scenario, Stepper};

use super::Settled;
use crate::{
    Method, Probe, Variant, Workload,
    contract::simulation::{Message, Simulation, WorldState},
};

impl<S: Scenario> Variant<Settled<S>>
where
    Settled<S>: Workload<Answer = S>,
{
    /// A variant that ticks a scenario. `simulate` can run it too.
    pub fn stepper<T: Stepper<S>>(name: &'static str) -> Self {
        let mut variant = Self::new(name, Stepping::<T>(PhantomData));
        variant.erased.simulate = Some(|world| {
            let world = world.downcast().expect("a world stays with its own scenario");
            Box::new(Running(T::load(*world), PhantomData))
        });
        variant
    }
}

struct Stepping<T>(PhantomData<fn() -> T>);

impl<S: Scenario, T: Stepper<S>> Method<Settled<S>> for Stepping<T>
where
    Settled<S>: Workload<Answer = S>,
{
    type State = T;

    const NEEDS_RESTORE: bool = true;

    fn start(&self, input: &Settled<S>) -> T {
        T::load(input.world().clone())
    }

    fn start_in_place(&self, input: &mut Settled<S>) -> Option<T> {
        input.take().map(T::load)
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

    fn messages(&self) -> Vec<Message> {
        self.0.messages()
    }

    fn draw(&self, side: usize) -> Picture {
        self.0.world().draw(side)
    }

    fn finish(self: Box<Self>, picture_side: Option<usize>) -> WorldState {
        let world = self.0.into_world();
        WorldState {
            agents: world.agents(),
            checksum: world.checksum(),
            metrics: world.metrics(),
            notes: world.notes(),
            fault: world.validate().err(),
            picture: picture_side.map(|side| world.draw(side)),
        }
    }
}
