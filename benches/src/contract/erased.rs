//! Workloads and variants without their types, so that the harness is compiled once. The timed
//! loop stays on the typed side.

use std::{
    any::{Any, TypeId},
    hint::black_box,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use super::simulation::Simulate;
use crate::{
    Checksum, Description, Dump, Error, Footprint, Method, Probe, Request, Slice, SpotCheck, Workload,
};

pub(crate) type Answer = Box<dyn Any + Send + Sync>;
pub(crate) type State = Box<dyn Any + Send>;
pub(crate) type Input = Box<dyn AnyInput>;
pub(crate) type Metrics = Vec<(&'static str, f64)>;

const ONE_WORKLOAD: &str = "inputs, states and answers stay with their own workload";

fn typed<T: Any>(value: &dyn Any) -> &T {
    value.downcast_ref().expect(ONE_WORKLOAD)
}

pub(crate) struct AnyWorkload {
    /// Which implementer of [`Workload`] it is.
    pub(crate) kind: TypeId,
    pub(crate) description: Description,
    pub(crate) variants: Vec<AnyVariant>,
    pub(crate) footprint: fn(&Request) -> Result<Footprint, Error>,
    pub(crate) make: fn(&Request) -> Result<Input, Error>,
}

impl AnyWorkload {
    pub(crate) fn new<W: Workload>() -> Self {
        Self {
            kind: TypeId::of::<W>(),
            description: W::describe(),
            variants: W::variants().into_iter().map(|variant| variant.erased).collect(),
            footprint: W::footprint,
            make: |request| Ok(Box::new(W::make(request)?)),
        }
    }

    pub(crate) fn variant(&self, name: &str) -> Option<&AnyVariant> {
        self.variants.iter().find(|variant| variant.name == name)
    }
}

/// [`Workload`], method for method.
pub(crate) trait AnyInput: Any + Send + Sync {
    fn items(&self) -> usize;
    fn size(&self) -> usize;
    fn window(&self) -> usize;
    fn digest(&self) -> Checksum;
    fn notes(&self) -> Vec<String>;
    fn checksum(&self, answer: &Answer) -> Checksum;
    fn difference(&self, expected: &Answer, actual: &Answer) -> String;
    fn validate(&self, answer: &Answer) -> Result<(), String>;
    fn spot_check(&self, answer: &Answer) -> SpotCheck;
    fn smaller(&self, request: &Request, size: usize) -> Option<Input>;
    fn slice(&self, slice: Slice) -> Option<Input>;
    fn slice_answer(&self, answer: &Answer, slice: Slice) -> Answer;
    fn dump(&self, answer: &Answer, out: &mut Dump) -> Result<(), Error>;
    fn read_answer(&self, folder: &Path) -> Result<Answer, Error>;
    fn admits(&self, expected: &Answer, actual: &Answer) -> Result<(), String>;
    fn metrics(&self, answer: &Answer) -> Metrics;
}

impl<W: Workload> AnyInput for W {
    fn items(&self) -> usize {
        W::items(self)
    }
    fn size(&self) -> usize {
        W::size(self)
    }
    fn window(&self) -> usize {
        W::window(self).max(1)
    }
    fn digest(&self) -> Checksum {
        W::digest(self)
    }
    fn notes(&self) -> Vec<String> {
        W::notes(self)
    }
    fn checksum(&self, answer: &Answer) -> Checksum {
        W::checksum(typed(&**answer))
    }
    fn difference(&self, expected: &Answer, actual: &Answer) -> String {
        W::difference(self, typed(&**expected), typed(&**actual))
    }
    fn validate(&self, answer: &Answer) -> Result<(), String> {
        W::validate(self, typed(&**answer))
    }
    fn spot_check(&self, answer: &Answer) -> SpotCheck {
        W::spot_check(self, typed(&**answer))
    }
    fn smaller(&self, request: &Request, size: usize) -> Option<Input> {
        Some(Box::new(W::smaller(self, request, size)?))
    }
    fn slice(&self, slice: Slice) -> Option<Input> {
        Some(Box::new(W::slice(self, slice)?))
    }
    fn slice_answer(&self, answer: &Answer, slice: Slice) -> Answer {
        Box::new(W::slice_answer(typed(&**answer), slice).expect("a workload with slices can slice answers"))
    }
    fn dump(&self, answer: &Answer, out: &mut Dump) -> Result<(), Error> {
        W::dump(self, typed(&**answer), out)
    }
    fn read_answer(&self, folder: &Path) -> Result<Answer, Error> {
        Ok(Box::new(W::read_answer(self, folder)?))
    }
    fn admits(&self, expected: &Answer, actual: &Answer) -> Result<(), String> {
        W::admits(self, typed(&**expected), typed(&**actual))
    }
    fn metrics(&self, answer: &Answer) -> Metrics {
        W::metrics(self, typed(&**answer))
    }
}

type Prepare = dyn Fn(&dyn AnyInput) -> Result<Arc<dyn AnyMethod>, String> + Send + Sync;

pub(crate) struct AnyVariant {
    pub(crate) name: &'static str,
    /// Whether `prepare` is work that the user pays for.
    pub(crate) has_setup: bool,
    pub(crate) prepare: Box<Prepare>,
    /// Only a scenario's stepper has it.
    pub(crate) simulate: Option<Simulate>,
}

impl AnyVariant {
    pub(super) fn ready(name: &'static str, method: Arc<dyn AnyMethod>) -> Self {
        Self { name, has_setup: false, prepare: Box::new(move |_| Ok(Arc::clone(&method))), simulate: None }
    }

    pub(super) fn prepared<W: Workload>(
        name: &'static str,
        has_setup: bool,
        prepare: impl Fn(&W) -> Result<Arc<dyn AnyMethod>, String> + Send + Sync + 'static,
    ) -> Self {
        Self { name, has_setup, prepare: Box::new(move |input| prepare(typed(input))), simulate: None }
    }
}

/// [`Method`] over several copies of a state, so that passes too short for the clock can be timed
/// together although each needs a restore.
pub(crate) trait AnyMethod: Send + Sync {
    fn needs_restore(&self) -> bool;
    fn start(&self, input: &dyn AnyInput, copies: usize) -> State;
    fn start_in_place(&self, input: &mut dyn AnyInput) -> Option<State>;
    fn restore(&self, input: &dyn AnyInput, state: &mut State);
    /// The wall-clock time of so many `passes` on each copy.
    fn time(&self, input: &dyn AnyInput, state: &mut State, passes: usize, probe: &Probe) -> Duration;
    /// The answer and metrics of the last copy.
    fn finish(&self, input: &dyn AnyInput, state: State) -> (Answer, Metrics);
}

struct Erased<W, M>(M, std::marker::PhantomData<fn(&W)>);

pub(super) fn method<W: Workload, M: Method<W>>(method: M) -> Arc<dyn AnyMethod> {
    Arc::new(Erased(method, std::marker::PhantomData))
}

impl<W: Workload, M: Method<W>> Erased<W, M> {
    fn copies(state: &mut State) -> &mut Vec<M::State> {
        state.downcast_mut().expect(ONE_WORKLOAD)
    }
}

impl<W: Workload, M: Method<W>> AnyMethod for Erased<W, M> {
    fn needs_restore(&self) -> bool {
        M::NEEDS_RESTORE
    }

    fn start(&self, input: &dyn AnyInput, copies: usize) -> State {
        Box::new((0..copies).map(|_| self.0.start(typed(input))).collect::<Vec<_>>())
    }

    fn start_in_place(&self, input: &mut dyn AnyInput) -> Option<State> {
        let input = (input as &mut dyn Any).downcast_mut().expect(ONE_WORKLOAD);
        Some(Box::new(vec![self.0.start_in_place(input)?]))
    }

    fn restore(&self, input: &dyn AnyInput, state: &mut State) {
        Self::copies(state).iter_mut().for_each(|copy| self.0.restore(typed(input), copy));
    }

    fn time(&self, input: &dyn AnyInput, state: &mut State, passes: usize, probe: &Probe) -> Duration {
        let (input, copies) = (typed(input), Self::copies(state));
        let start = Instant::now();
        for copy in copies {
            for _ in 0..passes {
                self.0.pass(black_box(input), black_box(copy), probe);
            }
        }
        start.elapsed()
    }

    fn finish(&self, input: &dyn AnyInput, mut state: State) -> (Answer, Metrics) {
        let last = Self::copies(&mut state).pop().expect("there is at least one copy");
        let mut metrics = self.0.metrics(&last);
        let answer = self.0.answer(typed(input), last);
        metrics.extend(self.0.answer_metrics(&answer));
        metrics.extend(W::metrics(typed(input), &answer));
        (Box::new(answer), metrics)
    }
}
