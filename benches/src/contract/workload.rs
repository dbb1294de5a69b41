//! The trait that makes an input a benchmark.

use std::path::Path;

use swarmbench_engine::Checksum;
use swarmbench_scenarios::scenario::Picture;

use super::{Description, Dump, Error, Footprint, Request, Shape, Slice, Source, Variant};

/// One input of a kernel or a scenario, and all that the harness must know to judge answers to it.
///
/// No method here is timed. Each runs in a rayon pool of all cores, and may use it.
pub trait Workload: Sized + Send + Sync + 'static {
    /// What every variant computes.
    type Answer: Send + Sync + 'static;

    /// The name, parameters and defaults. It builds no input.
    fn describe() -> Description;

    /// The variants. The one named `reference` defines the right answer.
    fn variants() -> Vec<Variant<Self>>;

    /// An estimate of the memory that `request` needs, made without allocating it.
    fn footprint(request: &Request) -> Result<Footprint, Error>;

    /// Generates or reads the input. One request always gives the same input.
    fn make(request: &Request) -> Result<Self, Error>;

    /// The items that one pass handles, which for a sequence are those of the mean frame. Times are
    /// also shown per item.
    fn items(&self) -> usize;

    /// A digest of the input, by which two runs are known to have had the same one.
    fn digest(&self) -> Checksum;

    /// A digest of the part of an answer on which all variants must agree.
    fn checksum(answer: &Self::Answer) -> Checksum;

    /// The first difference between two answers whose checksums differ, in words.
    fn difference(&self, expected: &Self::Answer, actual: &Self::Answer) -> String {
        format!("its checksum is {}, not {}", Self::checksum(actual), Self::checksum(expected))
    }

    /// Checks what an answer can be checked for on its own: invariants, and the parts that may differ
    /// between variants. Every variant's answer gets this check.
    fn validate(&self, _answer: &Self::Answer) -> Result<(), String> {
        Ok(())
    }

    /// A fault in the user's files that a confirmed `answer` brings to light, such as a published result
    /// that does not hold. `run` times the variants and notes it, and `verify` ends with status 2.
    fn input_fault(&self, _answer: &Self::Answer) -> Option<Error> {
        None
    }

    /// Checks an answer at a size where the reference would take minutes. The harness also compares
    /// each variant in full with the reference on a [smaller](Self::smaller) input.
    fn spot_check(&self, _answer: &Self::Answer) -> SpotCheck {
        SpotCheck::None
    }

    /// A like input of a smaller `size`, for forecasting times and for checks past the reference.
    /// By default it is generated, and an input from the user's arrays has none.
    fn smaller(&self, request: &Request, size: usize) -> Option<Self> {
        request.file(Source::Input).is_none().then(|| Self::make(&request.with_size(size)).ok())?
    }

    /// The shape of this input, where that is not always the one of the [description](Self::describe).
    fn shape(&self) -> Shape {
        Self::describe().shape
    }

    /// For a [batch](Shape::Batch): some of the items as an input of their own.
    fn slice(&self, _slice: Slice) -> Option<Self> {
        None
    }

    /// For a batch: whether no variant could save work by answering several items together. If one
    /// could, only those that [say that they do not](crate::Method::can_be_sliced) are timed in slices.
    fn has_independent_items(&self) -> bool {
        true
    }

    /// For a batch: the part of `answer` that answers [`Self::slice`].
    fn slice_answer(_answer: &Self::Answer, _slice: Slice) -> Option<Self::Answer> {
        None
    }

    /// For a [sequence](Shape::Sequence): each frame as an input of its own, and at least one. A variant's
    /// pass is given these in turn, and never the whole. They are made once, and may share its memory.
    fn frames(&self) -> Vec<Self> {
        Vec::new()
    }

    /// For a sequence: what the recording calls each frame, rising. Empty if they count from 0.
    fn frame_numbers(&self) -> Vec<f64> {
        Vec::new()
    }

    /// For a sequence: whether the [checksum](Self::checksum) covers all of an answer. Once one variant's
    /// answers have passed, those of the others are then compared frame by frame, and not held.
    fn is_checksum_complete(&self) -> bool {
        false
    }

    /// For a sequence: the answer to the whole, from the answer to each frame. All checks are of this.
    fn join(&self, _answers: Vec<Self::Answer>) -> Option<Self::Answer> {
        None
    }

    /// For a [world](Shape::World): the consecutive ticks in one sample, enough to hold every periodic
    /// phase. The answer is taken after the last.
    fn window(&self) -> usize {
        1
    }

    /// The input's size in the unit of `--size`, where that is not its items.
    fn size(&self) -> usize {
        self.items()
    }

    /// What a reader of the results should know about this input.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// A picture of the input, with `answer` if there is one, whose longer side is at most `side` pixels.
    /// `dump --png` draws both, and the HTML report shows the input alone.
    fn draw(&self, _answer: Option<&Self::Answer>, _side: usize) -> Option<Picture> {
        None
    }

    /// Figures that any variant's answer can be asked for, by name.
    fn metrics(&self, _answer: &Self::Answer) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// Writes the input and `answer` as arrays.
    fn dump(&self, _answer: &Self::Answer, _out: &mut Dump) -> Result<(), Error> {
        Err(Error::new(format!("{} has no arrays to dump", Self::describe().name)))
    }

    /// Reads the [answer's arrays](Description::answer_arrays) as a contestant wrote them.
    fn read_answer(&self, _folder: &Path) -> Result<Self::Answer, Error> {
        Err(Error::new(format!("{} cannot read an answer", Self::describe().name)))
    }

    /// Under `--check valid`, judges a contestant's answer that failed the exact check. It is
    /// admitted if other rounding, or another choice among ties, explains how it differs from the
    /// right answer `expected`. By default nothing does.
    fn admits(&self, expected: &Self::Answer, actual: &Self::Answer) -> Result<(), String> {
        self.validate(actual).and_then(|()| Err(self.difference(expected, actual)))
    }
}

/// A workload with a part that stays the same from pass to pass, such as a map.
pub trait SetUp: Workload {
    /// That part. It is all that [`Variant::with_setup`] sees.
    type Fixed: ?Sized;

    /// The fixed part of this input, which its slices share.
    fn fixed(&self) -> &Self::Fixed;
}

/// What [`Workload::spot_check`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpotCheck {
    /// The workload has no such check.
    None,
    /// A sample of the rows is right by the definition.
    Sampled,
    /// The whole answer agrees with code that shares nothing with the variants.
    Independent,
    /// The answer is wrong, as the text says.
    Wrong(String),
}
