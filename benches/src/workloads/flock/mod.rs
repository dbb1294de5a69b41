//! The `flock` workload: each agent's neighbours, in one frame or over a recording.

mod answer;
mod input;
#[cfg(feature = "peers")]
pub(super) mod peers;
mod shown;
mod variants;

use std::{path::Path, sync::Arc};

use swarmbench_kernels::{
    flock::{self, Rule},
    neighbours::MOST_NEAREST,
};
use swarmbench_scenarios::scenario::Picture;

pub use self::answer::Tallies;
pub(super) use self::shown::pile_note;
use super::{
    columns::{self, LONGEST},
    recording::{MAX_FRAMES, Timeline},
};
use crate::{
    Checksum, Cost, Description, Dump, Error, Footprint, Param, Request, Shape, Source, SpotCheck, Variant,
    Workload,
};

/// The default of `neighbours`, for which the costs are stated.
const EVEN_NEIGHBOURS: f64 = 30.0;

/// The least radius, whose square still has all its digits in `f32`.
pub(super) const LEAST_RADIUS: f64 = 1e-18;

/// The input of `flock`. Of a recording, a variant is given one frame at a time.
pub struct Flock {
    /// The coordinates of all frames, which each frame shares.
    all: Arc<Vec<f32>>,
    axes: usize,
    timeline: Timeline,
    rule: Rule,
    /// What was made of the user's file.
    remarks: Vec<String>,
    is_from_file: bool,
}

impl Flock {
    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.axes
    }

    /// Where each agent is.
    ///
    /// # Panics
    ///
    /// Unless `D` is [`Self::dimensions`].
    pub fn position<const D: usize>(&self) -> &[[f32; D]] {
        assert_eq!(D, self.axes, "the positions have {} coordinates", self.axes);
        self.coordinates().as_chunks().0
    }

    /// For each agent, a number that it has in every frame. They rise within a frame. It is empty if the
    /// recording has no ids, and an agent's index is then all that is known of it.
    pub fn ids(&self) -> &[u32] {
        self.timeline.agents()
    }

    /// The parameters.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    fn coordinates(&self) -> &[f32] {
        let rows = self.timeline.span();
        &self.all[rows.start * self.axes..rows.end * self.axes]
    }

    fn frame(&self, frame: usize) -> Self {
        Self {
            all: Arc::clone(&self.all),
            timeline: self.timeline.only(frame),
            remarks: Vec::new(),
            is_from_file: false,
            ..*self
        }
    }

    fn spot_check_in<const D: usize>(&self, answer: &Tallies) -> SpotCheck {
        self.timeline.spot_check(|frame, agent| {
            let right =
                flock::tally_of(&self.position::<D>()[self.timeline.rows_of(frame)], self.rule, agent);
            answer.fault(&self.timeline, frame, agent, (right.count, &right.offset))
        })
    }
}

impl Workload for Flock {
    type Answer = Tallies;

    fn describe() -> Description {
        let generated = |param: Param| param.replaced_by(Source::Input);
        let neighbours = "the mean count at even density, which sets the size of the world";
        Description::kernel("flock", "Each agent finds its neighbours: all within a radius, or the k nearest")
            .item("agent")
            .size(1_000_000)
            .cost(Cost::per_item(80.0))
            .input_cost(Cost::per_item(40.0))
            .tour(10_000)
            .ladder(&["typical", "columns", "tuned"])
            .param(Param::number("radius", 2.0, LEAST_RADIUS..=LONGEST, "how far an agent sees"))
            .param(Param::integer(
                "k",
                0,
                0..=MOST_NEAREST as u64,
                "only so many of the nearest count; 0 for all",
            ))
            .param(Param::integer(
                "dimensions",
                0,
                0..=3,
                "2 or 3; 0 is a file's own, and 2 for generated input",
            ))
            .param(generated(Param::number("neighbours", EVEN_NEIGHBOURS, 1e-18..=1e18, neighbours)))
            .param(generated(Param::choice("layout", &input::LAYOUT_NAMES, "how agents are spread")))
            .param(generated(Param::integer("frames", 1, 1..=MAX_FRAMES as u64, "more make a recording")))
            .reads_tables()
            .answer_arrays(&["count", "offset"])
    }

    fn variants() -> Vec<Variant<Self>> {
        variants::all()
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        input::footprint(request)
    }

    fn make(request: &Request) -> Result<Self, Error> {
        input::make(request)
    }

    fn shape(&self) -> Shape {
        self.timeline.shape()
    }

    fn frames(&self) -> Vec<Self> {
        (0..self.timeline.frames()).map(|frame| self.frame(frame)).collect()
    }

    fn frame_numbers(&self) -> Vec<f64> {
        self.timeline.numbers()
    }

    fn is_checksum_complete(&self) -> bool {
        true
    }

    fn join(&self, answers: Vec<Tallies>) -> Option<Tallies> {
        Some(Tallies::join(answers))
    }

    fn items(&self) -> usize {
        self.timeline.mean()
    }

    fn size(&self) -> usize {
        self.timeline.largest()
    }

    fn digest(&self) -> Checksum {
        let coordinates = columns::digest(self.coordinates(), |coordinate| coordinate.to_bits().into());
        self.timeline.digest(Checksum::of_rows([self.axes as u64, coordinates.to_bits()]))
    }

    fn checksum(answer: &Tallies) -> Checksum {
        answer.checksum()
    }

    fn difference(&self, expected: &Tallies, actual: &Tallies) -> String {
        let mut agents = self
            .timeline
            .each()
            .enumerate()
            .flat_map(|(frame, rows)| (0..rows.len()).map(move |agent| (frame, agent)));
        let fault = |(frame, agent)| actual.fault(&self.timeline, frame, agent, expected.of(frame, agent));
        self.validate(actual).err().or_else(|| agents.find_map(fault)).unwrap_or_default()
    }

    fn validate(&self, answer: &Tallies) -> Result<(), String> {
        answer.check_lengths(&self.timeline, self.axes)
    }

    fn spot_check(&self, answer: &Tallies) -> SpotCheck {
        match self.validate(answer) {
            Err(fault) => SpotCheck::Wrong(fault),
            Ok(()) if self.axes == 2 => self.spot_check_in::<2>(answer),
            Ok(()) => self.spot_check_in::<3>(answer),
        }
    }

    fn smaller(&self, request: &Request, size: usize) -> Option<Self> {
        match request.file(Source::Input) {
            Some(_) => Some(input::thinned(self, size)),
            None => Self::make(&request.with_size(size)).ok(),
        }
    }

    fn notes(&self) -> Vec<String> {
        if self.axes == 2 { shown::notes::<2>(self) } else { shown::notes::<3>(self) }
    }

    fn draw(&self, answer: Option<&Tallies>, side: usize) -> Option<Picture> {
        Some(shown::draw(self, answer, side))
    }

    fn metrics(&self, answer: &Tallies) -> Vec<(&'static str, f64)> {
        vec![("mean_count", answer.mean_count())]
    }

    fn dump(&self, answer: &Tallies, out: &mut Dump) -> Result<(), Error> {
        self.timeline.dump(out)?;
        out.write("position", &self.timeline.array_shape(&[self.axes]), self.coordinates().iter().copied())?;
        answer.dump(&self.timeline, self.axes, out)
    }

    fn read_answer(&self, folder: &Path) -> Result<Tallies, Error> {
        Tallies::read(&self.timeline, self.axes, folder)
    }
}
