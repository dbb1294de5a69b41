//! The `lookahead` workload: vehicles that each look for a blocker.

mod input;
#[cfg(feature = "peers")]
mod peers;
mod rounding;
mod variants;

use std::{path::Path, sync::Arc};

use glam::Vec2;
use swarmbench_kernels::lookahead::{self, Rule};
use swarmbench_scenarios::scenario::Picture;

use super::{
    columns::{self, LONGEST},
    drawing::points::PointPicture,
    indices::Indexed,
    points,
    recording::Timeline,
};
use crate::{
    Checksum, Cost, Description, Dump, Error, Footprint, Param, Request, Shape, Source, SpotCheck, Variant,
    Workload,
};

/// The input of `lookahead`. The answer is the index of each vehicle's blocker, or −1. Of a recording, a
/// variant is given one frame at a time.
pub struct Lookahead {
    all: Arc<Vehicles>,
    timeline: Timeline,
    rule: Rule,
    /// Says how the positions were moved, if they were.
    note: Option<String>,
    is_from_file: bool,
}

struct Vehicles {
    position: Vec<Vec2>,
    heading: Vec<Vec2>,
}

impl Lookahead {
    /// Where each vehicle is.
    pub fn position(&self) -> &[Vec2] {
        &self.all.position[self.timeline.span()]
    }

    /// Which way each faces.
    pub fn heading(&self) -> &[Vec2] {
        &self.all.heading[self.timeline.span()]
    }

    /// The parameters.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    fn frame(&self, frame: usize) -> Self {
        Self {
            all: Arc::clone(&self.all),
            timeline: self.timeline.only(frame),
            rule: self.rule,
            note: None,
            is_from_file: false,
        }
    }

    /// What a message calls one `row` of the answer.
    fn blocker_name(&self, row: usize) -> String {
        self.timeline.row_name("blocker", row)
    }
}

impl Indexed for Lookahead {
    fn rows(&self) -> usize {
        self.timeline.rows()
    }
}

impl Workload for Lookahead {
    type Answer = Vec<i32>;

    fn describe() -> Description {
        let generated = |param: Param| param.replaced_by(Source::Input);
        Description::kernel("lookahead", "Each vehicle asks whether another is in its way")
            .item("vehicle")
            .ladder(&["typical", "columns", "tuned"])
            .size(1_000_000)
            .cost(Cost::per_item(25.0))
            .input_cost(Cost::per_item(400.0))
            .tour(10_000)
            .param(Param::number("ahead", 1.1, -LONGEST..=LONGEST, "how far in front the probe lies"))
            .param(Param::number("radius", 1.5, 0.0..=LONGEST, "how near to the probe a blocker is"))
            .param(generated(Param::number("density", 0.05, 1e-18..=1e18, "vehicles to a square tile")))
            .param(generated(Param::choice("order", &input::ORDER_NAMES, "how vehicles are numbered")))
            .param(generated(Param::choice("layout", &input::LAYOUT_NAMES, "how they are spread")))
            .reads(Source::Input)
            .answer_arrays(&["blocker"])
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

    fn join(&self, blockers: Vec<Vec<i32>>) -> Option<Vec<i32>> {
        Some(blockers.concat())
    }

    fn items(&self) -> usize {
        self.timeline.mean()
    }

    fn size(&self) -> usize {
        self.timeline.largest()
    }

    fn digest(&self) -> Checksum {
        self.timeline.digest(columns::points_digest([self.position(), self.heading()]))
    }

    fn checksum(blocker: &Vec<i32>) -> Checksum {
        columns::digest(blocker, |&blocker| blocker as u64)
    }

    fn difference(&self, expected: &Vec<i32>, actual: &Vec<i32>) -> String {
        columns::difference(expected, actual, |row| self.blocker_name(row))
    }

    fn validate(&self, blocker: &Vec<i32>) -> Result<(), String> {
        match blocker.len() == self.rows() {
            true => Ok(()),
            false => Err(format!("it gives {} values, not {}", blocker.len(), self.rows())),
        }
    }

    fn spot_check(&self, blocker: &Vec<i32>) -> SpotCheck {
        if let Err(fault) = self.validate(blocker) {
            return SpotCheck::Wrong(fault);
        }
        self.timeline.spot_check(|frame, vehicle| {
            let rows = self.timeline.rows_of(frame);
            let row = rows.start + vehicle;
            let expected = lookahead::blocker_of(
                vehicle,
                &self.position()[rows.clone()],
                &self.heading()[rows],
                self.rule,
            );
            (blocker[row] != expected)
                .then(|| format!("{} is {}, not {expected}", self.blocker_name(row), blocker[row]))
        })
    }

    fn smaller(&self, request: &Request, size: usize) -> Option<Self> {
        match request.file(Source::Input) {
            Some(_) => Some(input::thinned(self, size)),
            None => Self::make(&request.with_size(size)).ok(),
        }
    }

    fn notes(&self) -> Vec<String> {
        let summary = || points::summary(self.position(), &self.timeline, "vehicles", self.rule.radius);
        let line = self.is_from_file.then(|| format!("The points: {}.", summary()));
        line.into_iter().chain(self.note.clone()).collect()
    }

    fn draw(&self, blocker: Option<&Vec<i32>>, side: usize) -> Option<Picture> {
        let first = &self.position()[self.timeline.rows_of(0)];
        let mut drawn = PointPicture::new(first, &[], side);
        drawn.add_links(first.len(), |vehicle| {
            let blocker = points::at(first, *blocker?.get(vehicle)?)?;
            Some((first[vehicle], Some(blocker)))
        });
        Some(drawn.picture)
    }

    fn dump(&self, blocker: &Vec<i32>, out: &mut Dump) -> Result<(), Error> {
        self.timeline.dump(out)?;
        for (name, points) in [("position", self.position()), ("heading", self.heading())] {
            out.write(name, &self.timeline.array_shape(&[2]), points.iter().flat_map(Vec2::to_array))?;
        }
        out.write("blocker", &self.timeline.array_shape(&[]), blocker.iter().copied())
    }

    fn read_answer(&self, folder: &Path) -> Result<Vec<i32>, Error> {
        self.timeline.open(folder, "blocker", &[])?.read()
    }

    fn admits(&self, expected: &Vec<i32>, actual: &Vec<i32>) -> Result<(), String> {
        rounding::first_fault(self, expected, actual).map_or(Ok(()), Err)
    }
}
