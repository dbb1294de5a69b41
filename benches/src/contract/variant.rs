//! One way to compute a workload's answer.

use std::marker::PhantomData;

use super::{
    Cost, Probe, SetUp, Workload,
    erased::{self, AnyVariant},
};

/// The steps of a variant. Only [`Self::pass`] is timed. The value itself holds whatever set-up
/// made, and is shared by all rounds. Each step runs in the rayon pool of the case.
///
/// In a [sequence](crate::Shape::Sequence), each step's `input` is one frame: the first for `start` and
/// `restore`, and the one whose turn it is for the others.
pub trait Method<W: Workload>: Send + Sync + 'static {
    /// Working memory and the answer so far. Each round gets a new one.
    type State: Send + 'static;

    /// Whether a pass changes the state so that the next would do other work. Such a state is
    /// restored before each sample's every pass, or window of ticks.
    const NEEDS_RESTORE: bool = false;

    /// Why this variant cannot serve `input`, where its [set-up](Variant::with_setup) could not tell.
    fn declines(&self, _input: &W) -> Option<String> {
        None
    }

    /// Whether the time of a slice of the batch `input` may be scaled up to the whole.
    fn can_be_sliced(&self, input: &W) -> bool {
        input.has_independent_items()
    }

    /// A state that is ready for the first pass.
    fn start(&self, input: &W) -> Self::State;

    /// Makes a used state as good as a new one. Reusing its memory keeps page faults out of the pass.
    fn restore(&self, input: &W, state: &mut Self::State) {
        *state = self.start(input);
    }

    /// The work: one pass over all items, one frame or one tick.
    fn pass(&self, input: &W, state: &mut Self::State, probe: &Probe);

    /// What the passes have computed.
    fn answer(&self, input: &W, state: Self::State) -> W::Answer;

    /// In a sequence: the answer to the frame that has just had its pass, which leaves `state` for the
    /// next frame. Without it, every frame gets a new state.
    fn frame_answer(&self, _frame: &W, _state: &mut Self::State) -> Option<W::Answer> {
        None
    }

    /// The workload's own figures for the last pass, by name.
    fn metrics(&self, _state: &Self::State) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// Figures that are read from the answer rather than from the state.
    fn answer_metrics(&self, _answer: &W::Answer) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// A state that takes the world out of `input` rather than copying it, for a world too large to
    /// hold twice. What it leaves must still serve `pass`, `answer` and [`Workload::validate`].
    fn start_in_place(&self, _input: &mut W) -> Option<Self::State> {
        None
    }
}

/// A named [`Method`], as a workload lists it.
pub struct Variant<W> {
    pub(crate) erased: AnyVariant,
    workload: PhantomData<fn(&W)>,
}

impl<W: Workload> Variant<W> {
    /// A variant without set-up.
    pub fn new(name: &'static str, method: impl Method<W>) -> Self {
        Self { erased: AnyVariant::ready(name, erased::method(method)), workload: PhantomData }
    }

    /// A variant that is one function. Allocating the answer is timed; dropping it is not.
    pub fn from_fn(name: &'static str, compute: impl Fn(&W) -> W::Answer + Send + Sync + 'static) -> Self {
        Self::new(name, Function(compute))
    }

    /// A variant with work that is done once per map, and timed apart. `set_up` may give a reason
    /// why the variant cannot serve this input, which is then `skipped`.
    pub fn with_setup<M: Method<W>>(
        name: &'static str,
        set_up: impl Fn(&W::Fixed) -> Result<M, String> + Send + Sync + 'static,
    ) -> Self
    where
        W: SetUp,
    {
        let set_up = move |input: &W| {
            let method = set_up(input.fixed())?;
            method.declines(input).map_or_else(|| Ok(erased::method(method)), Err)
        };
        Self { erased: AnyVariant::prepared(name, true, set_up), workload: PhantomData }
    }

    /// A variant that looks at the input only to bind itself to it or to decline it. `bind` is not
    /// timed, and must do none of the work.
    pub fn bound<M: Method<W>>(
        name: &'static str,
        bind: impl Fn(&W) -> Result<M, String> + Send + Sync + 'static,
    ) -> Self {
        let bind = move |input: &W| bind(input).map(erased::method);
        Self { erased: AnyVariant::prepared(name, false, bind), workload: PhantomData }
    }

    /// This variant, except that `other` serves an input that `suits` it. Both have set-up, or neither.
    pub(crate) fn or_where(self, suits: fn(&W) -> bool, other: Self) -> Self {
        Self { erased: self.erased.or_where(suits, other.erased), workload: PhantomData }
    }

    /// One line for `list` and the reports: what it does, and which function a game calls.
    pub fn about(mut self, line: &'static str) -> Self {
        self.erased.about = Some(line);
        self
    }

    /// About what its pass takes, where that is far from the [workload's cost](crate::Description::cost).
    pub fn cost(mut self, cost: Cost) -> Self {
        self.erased.cost = Some(cost);
        self
    }
}

struct Function<F>(F);

impl<W: Workload, F: Fn(&W) -> W::Answer + Send + Sync + 'static> Method<W> for Function<F> {
    type State = Option<W::Answer>;

    const NEEDS_RESTORE: bool = true;

    fn start(&self, _: &W) -> Self::State {
        None
    }

    fn pass(&self, input: &W, state: &mut Self::State, _: &Probe) {
        *state = Some(self.0(input));
    }

    fn answer(&self, _: &W, state: Self::State) -> W::Answer {
        state.expect("an answer is taken only after a pass")
    }
}
