//! The `circles` workload: steps of FLAME GPU's Circles model.

mod rounding;
mod variants;

use std::path::Path;

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_kernels::circles::{self, Rule};
use swarmbench_scenarios::{flocks, scenario::Picture};

use super::{
    columns::{self, LONGEST},
    drawing::points::PointPicture,
    flock::{LEAST_RADIUS, pile_note},
    points,
    recording::{Extent, Timeline},
};
use crate::{
    Array, Checksum, Cost, Description, Dump, Error, Footprint, Param, Request, Source, SpotCheck, Variant,
    Workload,
    contract::arrays::{self, Rounded, Scale},
};

/// The default radius, for which the costs are stated.
const USUAL_RADIUS: f64 = 2.0;

/// The working memory for each agent of the hungriest variant, with the positions of two steps.
const WORKING_BYTES: f64 = 140.0;

/// The input of `circles`. The answer is where each agent is after all steps.
pub struct Circles {
    position: Vec<[f32; 3]>,
    rule: Rule,
    ticks: u64,
    /// Says how the positions were moved, if they were.
    note: Option<String>,
    is_from_file: bool,
}

impl Circles {
    /// Where each agent starts.
    pub fn position(&self) -> &[[f32; 3]] {
        &self.position
    }

    /// The radius.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The steps of one pass, at least 1.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    fn timeline(&self) -> Timeline {
        Timeline::single(self.position.len())
    }
}

fn open(folder: &Path) -> Result<Array, Error> {
    if arrays::has_array(folder, "frame") {
        let cause = "circles starts from one frame, and takes no recording";
        return Err(Error::in_file(&arrays::file_of(folder, "frame"), cause));
    }
    let position = Array::open(folder, "position", &[None, Some(3)])?;
    columns::check_point_count(position.shape()[0])
        .map_err(|error| Error::in_file(position.path(), error))?;
    Ok(position)
}

fn digest(points: &[[f32; 3]]) -> Checksum {
    columns::digest(points.as_flattened(), |coordinate| coordinate.to_bits().into())
}

/// How the `actual` result of an `agent` differs from the `expected`, if any bit does.
fn fault(agent: usize, expected: [f32; 3], actual: [f32; 3]) -> Option<String> {
    (expected.map(f32::to_bits) != actual.map(f32::to_bits))
        .then(|| format!("result[{agent}] is {actual:?}, not {expected:?}"))
}

impl Workload for Circles {
    type Answer = Vec<[f32; 3]>;

    fn describe() -> Description {
        Description::kernel("circles", "Agents in 3D push and pull their neighbours: FLAME GPU's benchmark")
            .item("agent")
            .size(1_000_000)
            .cost(Cost::per_item(150.0))
            .input_cost(Cost::per_item(20.0))
            .tour(5_000)
            .param(Param::number(
                "radius",
                USUAL_RADIUS,
                LEAST_RADIUS..=LONGEST,
                "how far agents act on each other",
            ))
            .param(Param::integer("ticks", 1, 1..=1_000_000, "the steps of one pass"))
            .reads(Source::Input)
            .answer_arrays(&["result"])
    }

    fn variants() -> Vec<Variant<Self>> {
        variants::all()
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let read = request.file(Source::Input).map(open).transpose()?;
        let agents = read.as_ref().map_or(request.size(), |position| position.shape()[0]);
        let growth = if read.is_some() { 1.0 } else { request.number("radius") / USUAL_RADIUS };
        let crowding = (growth * growth * growth).min(agents as f64 / 32.0).max(1.0);
        let footprint = Extent::generated(1, agents, 3).footprint(12.0, 24.0, WORKING_BYTES);
        Ok(footprint.of_effort(crowding * request.integer("ticks") as f64))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        let radius = request.number("radius");
        let folder = request.file(Source::Input);
        let Rounded { rows: position, note } = match folder {
            Some(folder) => arrays::round_positions(&mut [open(folder)?][..], Scale::Radius(radius))?,
            None => {
                columns::check_point_count(request.size())?;
                Rounded { rows: flocks::cube(request.size(), request.seed()), note: None }
            }
        };
        let ticks = request.integer("ticks");
        Ok(Self { position, rule: Rule::new(radius as f32), ticks, note, is_from_file: folder.is_some() })
    }

    fn items(&self) -> usize {
        self.position.len()
    }

    fn digest(&self) -> Checksum {
        digest(&self.position)
    }

    fn checksum(result: &Self::Answer) -> Checksum {
        digest(result)
    }

    fn difference(&self, expected: &Self::Answer, actual: &Self::Answer) -> String {
        let first = || (0..expected.len()).find_map(|agent| fault(agent, expected[agent], actual[agent]));
        self.validate(actual).err().or_else(first).unwrap_or_default()
    }

    fn validate(&self, result: &Self::Answer) -> Result<(), String> {
        match result.len() == self.position.len() {
            true => Ok(()),
            false => Err(format!("it gives {} positions, not {}", result.len(), self.position.len())),
        }
    }

    /// After more steps, one agent's result hangs on too many others.
    fn spot_check(&self, result: &Self::Answer) -> SpotCheck {
        match self.validate(result) {
            Err(fault) => SpotCheck::Wrong(fault),
            Ok(()) if self.ticks > 1 => SpotCheck::None,
            Ok(()) => self.timeline().spot_check(|_, agent| {
                fault(agent, circles::moved(&self.position, self.rule, agent), result[agent])
            }),
        }
    }

    /// A user's agents are thinned, and drawn together as much, so that they keep their neighbours.
    fn smaller(&self, request: &Request, size: usize) -> Option<Self> {
        if request.file(Source::Input).is_none() {
            return Self::make(&request.with_size(size)).ok();
        }
        let shrink = (size as f32 / self.position.len() as f32).cbrt().min(1.0);
        let rows = columns::sampled_rows(self.position.len(), size);
        let position = rows.map(|row| self.position[row].map(|coordinate| coordinate * shrink)).collect();
        Some(Self { position, note: None, is_from_file: false, ..*self })
    }

    fn notes(&self) -> Vec<String> {
        let radius = self.rule.radius();
        let summary = || {
            format!("The points: {}.", points::summary(&self.position, &self.timeline(), "agents", radius))
        };
        let steps = (self.ticks > 1).then(|| format!("A pass is {} steps.", self.ticks));
        let pile = pile_note(&self.position, radius, "Set a smaller radius");
        [self.is_from_file.then(summary), self.note.clone(), steps, pile].into_iter().flatten().collect()
    }

    /// From above. With an answer, it shows where the agents end.
    fn draw(&self, result: Option<&Self::Answer>, side: usize) -> Option<Picture> {
        let points = result.unwrap_or(&self.position).iter().map(|point| Vec2::from_slice(point));
        let points: Vec<Vec2> = points.filter(|point| point.is_finite()).collect();
        Some(PointPicture::new(&points, &[], side).picture)
    }

    fn dump(&self, result: &Self::Answer, out: &mut Dump) -> Result<(), Error> {
        out.write("position", &[self.position.len(), 3], self.position.iter().flatten().copied())?;
        out.write("result", &[result.len(), 3], result.iter().flatten().copied())
    }

    fn read_answer(&self, folder: &Path) -> Result<Self::Answer, Error> {
        self.timeline().open(folder, "result", &[3])?.read_rows()
    }

    fn admits(&self, expected: &Self::Answer, actual: &Self::Answer) -> Result<(), String> {
        self.validate(actual)?;
        if self.ticks > 1 {
            return Err(format!(
                "{}, and only one step may differ by rounding",
                self.difference(expected, actual)
            ));
        }
        rounding::first_fault(&self.position, self.rule.radius(), expected, actual).map_or(Ok(()), Err)
    }
}
