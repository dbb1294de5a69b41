//! An input without its type.

use std::{any::Any, ops::Deref, path::Path};

use swarmbench_engine::Checksum;
use swarmbench_scenarios::scenario::Picture;

use super::{Answer, Metrics, ONE_WORKLOAD, typed};
use crate::contract::{Dump, Error, Fault, Request, Shape, Slice, SpotCheck, Workload};

/// One input with its shape. It dereferences to the workload's own methods.
pub(crate) struct Input {
    whole: Box<dyn AnyInput>,
    pub(crate) shape: Shape,
    /// The passes of one sample: the frames of a sequence, the ticks of a world's window, or else 1.
    pub(crate) window: usize,
    /// Empty unless it is a sequence.
    pub(crate) frames: Vec<Box<dyn AnyInput>>,
    /// The workload's estimate of one state and all beside it. It is infinite until that is known.
    pub(crate) working_bytes: f64,
}

impl Input {
    pub(super) fn new<W: Workload>(whole: W) -> Self {
        let shape = whole.shape();
        let mut window = whole.window().max(1);
        let mut frames = Vec::new();
        if shape == Shape::Sequence {
            frames.extend(whole.frames().into_iter().map(|frame| Box::new(frame) as Box<dyn AnyInput>));
            assert!(!frames.is_empty(), "a sequence needs `Workload::frames` to give at least one");
            window = frames.len();
        }
        Self { whole: Box::new(whole), shape, window, frames, working_bytes: f64::INFINITY }
    }

    /// What the pass at `index` of a window is given: its frame, or else the whole input.
    pub(crate) fn of_pass(&self, index: usize) -> &dyn AnyInput {
        self.frames.get(index).unwrap_or(&self.whole).as_ref()
    }

    /// Some items of a batch, or `None` for the slice that is all of it.
    pub(crate) fn part(&self, slice: Slice) -> Option<Self> {
        (slice != Slice::WHOLE).then(|| Self {
            whole: self.whole.slice(slice),
            shape: self.shape,
            window: self.window,
            frames: Vec::new(),
            working_bytes: self.working_bytes,
        })
    }

    /// For a variant that takes the world out of it.
    pub(crate) fn whole_mut(&mut self) -> &mut dyn AnyInput {
        &mut *self.whole
    }

    /// Demands that two answers have one checksum.
    pub(crate) fn agree(&self, expected: &Answer, actual: &Answer) -> Result<(), Fault> {
        let is_same = self.checksum(expected) == self.checksum(actual);
        if is_same { Ok(()) } else { Err(Fault::wrong(self.difference(expected, actual))) }
    }
}

impl Deref for Input {
    type Target = dyn AnyInput;

    fn deref(&self) -> &Self::Target {
        &*self.whole
    }
}

/// [`Workload`], method for method.
pub(crate) trait AnyInput: Any + Send + Sync {
    fn items(&self) -> usize;
    fn size(&self) -> usize;
    fn digest(&self) -> Checksum;
    fn notes(&self) -> Vec<String>;
    fn draw(&self, answer: Option<&Answer>, side: usize) -> Option<Picture>;
    fn checksum(&self, answer: &Answer) -> Checksum;
    fn difference(&self, expected: &Answer, actual: &Answer) -> String;
    fn validate(&self, answer: &Answer) -> Result<(), Fault>;
    fn input_fault(&self, answer: &Answer) -> Option<Error>;
    fn spot_check(&self, answer: &Answer) -> SpotCheck;
    fn smaller(&self, request: &Request, size: usize) -> Option<Input>;
    fn slice(&self, slice: Slice) -> Box<dyn AnyInput>;
    fn slice_answer(&self, answer: &Answer, slice: Slice) -> Answer;
    fn frame_numbers(&self) -> Vec<f64>;
    fn is_checksum_complete(&self) -> bool;
    fn join(&self, answers: Vec<Answer>) -> Answer;
    fn dump(&self, answer: &Answer, out: &mut Dump) -> Result<(), Error>;
    fn read_answer(&self, folder: &Path) -> Result<Answer, Error>;
    fn admits(&self, expected: &Answer, actual: &Answer) -> Result<(), Fault>;
    fn metrics(&self, answer: &Answer) -> Metrics;
}

impl<W: Workload> AnyInput for W {
    fn items(&self) -> usize {
        W::items(self)
    }
    fn size(&self) -> usize {
        W::size(self)
    }
    fn digest(&self) -> Checksum {
        W::digest(self)
    }
    fn notes(&self) -> Vec<String> {
        W::notes(self)
    }
    fn draw(&self, answer: Option<&Answer>, side: usize) -> Option<Picture> {
        W::draw(self, answer.map(|answer| typed(&**answer)), side)
    }
    fn checksum(&self, answer: &Answer) -> Checksum {
        W::checksum(typed(&**answer))
    }
    fn difference(&self, expected: &Answer, actual: &Answer) -> String {
        W::difference(self, typed(&**expected), typed(&**actual))
    }
    fn validate(&self, answer: &Answer) -> Result<(), Fault> {
        W::validate(self, typed(&**answer)).map_err(Fault::wrong)
    }
    fn input_fault(&self, answer: &Answer) -> Option<Error> {
        W::input_fault(self, typed(&**answer))
    }
    fn spot_check(&self, answer: &Answer) -> SpotCheck {
        W::spot_check(self, typed(&**answer))
    }
    fn smaller(&self, request: &Request, size: usize) -> Option<Input> {
        W::smaller(self, request, size).map(Input::new)
    }
    fn slice(&self, slice: Slice) -> Box<dyn AnyInput> {
        Box::new(W::slice(self, slice).expect("a batch needs `Workload::slice`"))
    }
    fn slice_answer(&self, answer: &Answer, slice: Slice) -> Answer {
        Box::new(W::slice_answer(typed(&**answer), slice).expect("a batch needs `Workload::slice_answer`"))
    }
    fn frame_numbers(&self) -> Vec<f64> {
        W::frame_numbers(self)
    }
    fn is_checksum_complete(&self) -> bool {
        W::is_checksum_complete(self)
    }
    fn join(&self, answers: Vec<Answer>) -> Answer {
        let answers = answers.into_iter().map(|answer| *answer.downcast().expect(ONE_WORKLOAD)).collect();
        Box::new(W::join(self, answers).expect("a sequence needs `Workload::join`"))
    }
    fn dump(&self, answer: &Answer, out: &mut Dump) -> Result<(), Error> {
        W::dump(self, typed(&**answer), out)
    }
    fn read_answer(&self, folder: &Path) -> Result<Answer, Error> {
        Ok(Box::new(W::read_answer(self, folder)?))
    }
    fn admits(&self, expected: &Answer, actual: &Answer) -> Result<(), Fault> {
        W::admits(self, typed(&**expected), typed(&**actual)).map_err(Fault::wrong)
    }
    fn metrics(&self, answer: &Answer) -> Metrics {
        W::metrics(self, typed(&**answer))
    }
}
