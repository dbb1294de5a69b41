//! Workloads and variants without their types, so that the harness is compiled once. The timed
//! loop stays on the typed side.

mod input;
mod method;

use std::{
    any::{Any, TypeId},
    sync::Arc,
};

pub(super) use self::method::method;
pub(crate) use self::{
    input::{AnyInput, Input},
    method::{AnyMethod, time_passes},
};
use super::{
    Cost, Description, Error, Fault, Footprint, REFERENCE, Request, TUNED, Workload, simulation::Simulate,
};

pub(crate) type Answer = Box<dyn Any + Send + Sync>;
pub(crate) type State = Box<dyn Any + Send>;
pub(crate) type Metrics = Vec<(&'static str, f64)>;

const ONE_WORKLOAD: &str = "inputs, states and answers stay with their own workload";

fn typed<T: Any>(value: &dyn Any) -> &T {
    value.downcast_ref().expect(ONE_WORKLOAD)
}

pub(crate) struct AnyWorkload {
    /// Which implementer of [`Workload`] it is.
    pub(crate) type_id: TypeId,
    pub(crate) description: Description,
    pub(crate) variants: Vec<AnyVariant>,
    pub(crate) footprint: fn(&Request) -> Result<Footprint, Error>,
    pub(crate) make: fn(&Request) -> Result<Input, Error>,
}

impl AnyWorkload {
    pub(crate) fn new<W: Workload>() -> Self {
        Self {
            type_id: TypeId::of::<W>(),
            description: W::describe(),
            variants: W::variants().into_iter().map(|variant| variant.erased).collect(),
            footprint: W::footprint,
            make: |request| W::make(request).map(Input::new),
        }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.description.name
    }

    pub(crate) fn variant(&self, name: &str) -> Option<&AnyVariant> {
        self.variants.iter().find(|variant| variant.name == name)
    }

    /// The variant that is likely to be the fastest: `tuned`, or else the last of the list.
    pub(crate) fn fast_variant(&self) -> Option<&AnyVariant> {
        self.variant(TUNED).or(self.variants.iter().rfind(|variant| variant.name != REFERENCE))
    }

    /// The variant that speed-ups are against unless `--baseline` names another.
    pub(crate) fn typical(&self) -> Option<&'static str> {
        self.variant(self.description.typical).map(|typical| typical.name)
    }

    /// The cost of the variant or contestant `name`.
    pub(crate) fn cost_of(&self, name: &str) -> Cost {
        self.variant(name).and_then(|variant| variant.cost).unwrap_or(self.description.cost)
    }
}

type Prepare = dyn Fn(&dyn AnyInput) -> Result<Arc<dyn AnyMethod>, String> + Send + Sync;

pub(crate) struct AnyVariant {
    pub(crate) name: &'static str,
    pub(crate) about: Option<&'static str>,
    /// Whether preparing it is work that the user pays for.
    pub(crate) has_setup: bool,
    pub(super) cost: Option<Cost>,
    prepare: Box<Prepare>,
    /// Only a scenario's stepper has it.
    pub(crate) simulate: Option<Simulate>,
}

impl AnyVariant {
    fn new(name: &'static str, has_setup: bool, prepare: Box<Prepare>) -> Self {
        Self { name, about: None, has_setup, cost: None, prepare, simulate: None }
    }

    pub(super) fn ready(name: &'static str, method: Arc<dyn AnyMethod>) -> Self {
        Self::new(name, false, Box::new(move |_| Ok(Arc::clone(&method))))
    }

    pub(super) fn prepared<W: Workload>(
        name: &'static str,
        has_setup: bool,
        prepare: impl Fn(&W) -> Result<Arc<dyn AnyMethod>, String> + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, has_setup, Box::new(move |input| prepare(typed(input))))
    }

    pub(super) fn or_where<W: Workload>(self, suits: fn(&W) -> bool, other: Self) -> Self {
        let usual = self.prepare;
        let prepare = move |input: &dyn AnyInput| {
            if suits(typed(input)) { (other.prepare)(input) } else { usual(input) }
        };
        Self { prepare: Box::new(prepare), ..self }
    }

    /// Runs its set-up in the current pool. A variant that declines the input is skipped.
    pub(crate) fn prepare(&self, input: &Input) -> Result<Arc<dyn AnyMethod>, Fault> {
        (self.prepare)(&**input).map_err(Fault::skipped)
    }
}
