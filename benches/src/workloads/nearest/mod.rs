//! The `nearest` workload: seekers that take targets in turn.

mod audit;
#[cfg(feature = "peers")]
mod peer_rstar;
mod rounding;

use std::path::Path;

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_kernels::nearest;
use swarmbench_reports::units;
use swarmbench_scenarios::{
    scenario::Picture,
    targets::{self, Layout},
};

use super::{
    columns::{self, LONGEST, Positions},
    drawing::points::PointPicture,
    indices::{Indexed, Reusing},
    points,
    recording::Timeline,
};
use crate::{
    Array, Checksum, Cost, Description, Dump, Error, Footprint, Param, Request, Source, SpotCheck, Variant,
    Workload, contract::arrays::Scale,
};

const LAYOUT_NAMES: [&str; 2] = ["uniform", "crowded"];
const LAYOUTS: [Layout; 2] = [Layout::Uniform, Layout::Crowded];

/// The bytes for each target. `tuned` needs the most, when the targets lie along a curve.
const WORKING_BYTES: f64 = 128.0;

/// The input of `nearest`. The answer is the index of the target that each seeker takes, or −1.
pub struct Nearest {
    targets: Vec<Vec2>,
    seekers: Vec<Vec2>,
    clear: f32,
    /// Says how the positions were moved, if they were.
    note: Option<String>,
    is_from_file: bool,
}

impl Nearest {
    /// Where each target is.
    pub fn targets(&self) -> &[Vec2] {
        &self.targets
    }

    /// Where each seeker is, in the order of their turns.
    pub fn seekers(&self) -> &[Vec2] {
        &self.seekers
    }

    /// How far around a taken target others go too.
    pub fn clear(&self) -> f32 {
        self.clear
    }
}

impl Indexed for Nearest {
    fn rows(&self) -> usize {
        self.seekers.len()
    }
}

impl Workload for Nearest {
    type Answer = Vec<i32>;

    fn describe() -> Description {
        Description::kernel("nearest", "Seekers take the nearest target that is left, in turn")
            .item("target")
            .size(1_000_000)
            .cost(Cost::per_item(25.0).serial())
            .input_cost(Cost::per_item(200.0))
            .tour(20_000)
            .param(Param::number("clear", 16.0, 0.0..=LONGEST, "how far around a taken target others go too"))
            .param(
                Param::choice("layout", &LAYOUT_NAMES, "where the seekers start").replaced_by(Source::Input),
            )
            .reads(Source::Input)
            .answer_arrays(&["taken"])
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![
            Variant::new(
                "reference",
                Reusing(|input: &Self, taken, ()| {
                    nearest::reference(&input.targets, &input.seekers, input.clear, taken)
                }),
            )
            .about("Searches a list of all that are left: `nearest::reference`")
            .cost(Cost::per_pair(0.15).serial()),
            Variant::new(
                "typical",
                Reusing(|input: &Self, taken, scratch| {
                    nearest::typical(&input.targets, &input.seekers, input.clear, taken, scratch)
                }),
            )
            .about("A uniform grid of structs, searched in rings: `nearest::typical`")
            .cost(Cost::per_item(60.0).serial()),
            #[cfg(feature = "peers")]
            super::peers::variant("peer-rstar", peer_rstar::reach, peer_rstar::hand_out)
                .about("An R*-tree, loaded in bulk: `rstar::RTree`")
                .cost(Cost::per_item(500.0).serial()),
            Variant::new(
                "tuned",
                Reusing(|input: &Self, taken, scratch| {
                    nearest::tuned(&input.targets, &input.seekers, input.clear, taken, scratch)
                }),
            )
            .about("A prefetched grid in vectors, with a tree across holes: `nearest::tuned`"),
        ]
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let targets = columns::point_count(request, "targets", request.size())?;
        let seekers = columns::point_count(request, "seekers", request.size() / 10)?;
        let working = WORKING_BYTES * targets + 8.0 * seekers;
        let reading =
            request.file(Source::Input).map_or(0.0, |_| columns::READING_BYTES * (targets + seekers));
        Ok(Footprint::new(8.0 * (targets + seekers), working.max(reading)).of_size(targets as usize))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        let clear = request.number("clear") as f32;
        if let Some(folder) = request.file(Source::Input) {
            let open = |name| Array::open(folder, name, &columns::POINTS);
            let arrays = [open("targets")?, open("seekers")?];
            let target_count = arrays[0].shape()[0];
            let Positions { points: mut targets, note } =
                columns::read_positions(arrays, Scale::MeanSpacing)?;
            let seekers = targets.split_off(target_count);
            targets.shrink_to_fit();
            return Ok(Self { targets, seekers, clear, note, is_from_file: true });
        }
        columns::check_point_count(request.size())?;
        let layout = columns::chosen(request, "layout", LAYOUT_NAMES, LAYOUTS);
        let (targets, seekers) = targets::generate(request.size(), layout, request.seed());
        Ok(Self { targets, seekers, clear, note: None, is_from_file: false })
    }

    fn items(&self) -> usize {
        self.targets.len()
    }

    fn digest(&self) -> Checksum {
        columns::points_digest([&self.targets, &self.seekers])
    }

    fn checksum(taken: &Vec<i32>) -> Checksum {
        columns::digest(taken, |&taken| taken as u64)
    }

    fn difference(&self, expected: &Vec<i32>, actual: &Vec<i32>) -> String {
        columns::difference(expected, actual, |seeker| format!("taken[{seeker}]"))
    }

    fn spot_check(&self, taken: &Vec<i32>) -> SpotCheck {
        audit::first_fault(self, taken).map_or(SpotCheck::Sampled, SpotCheck::Wrong)
    }

    /// A user's targets and seekers are thinned alike.
    fn smaller(&self, request: &Request, size: usize) -> Option<Self> {
        if request.file(Source::Input).is_none() {
            return Self::make(&request.with_size(size)).ok();
        }
        let thin = |points: &[Vec2]| {
            let kept = (points.len() * size).div_ceil(self.targets.len());
            columns::sampled_rows(points.len(), kept).map(|row| points[row]).collect()
        };
        Some(Self {
            targets: thin(&self.targets),
            seekers: thin(&self.seekers),
            clear: self.clear,
            note: None,
            is_from_file: false,
        })
    }

    fn notes(&self) -> Vec<String> {
        let line = self.is_from_file.then(|| {
            let targets =
                points::summary(&self.targets, &Timeline::single(self.targets.len()), "targets", self.clear);
            format!("The points: {targets}; {} seekers.", units::count(self.seekers.len() as u64))
        });
        line.into_iter().chain(self.note.clone()).collect()
    }

    fn draw(&self, taken: Option<&Vec<i32>>, side: usize) -> Option<Picture> {
        let mut drawn = PointPicture::new(&self.targets, &self.seekers, side);
        drawn.add_links(self.seekers.len(), |seeker| {
            let target = taken.and_then(|taken| points::at(&self.targets, *taken.get(seeker)?));
            Some((self.seekers[seeker], target))
        });
        Some(drawn.picture)
    }

    fn dump(&self, taken: &Vec<i32>, out: &mut Dump) -> Result<(), Error> {
        columns::write_points(out, "targets", &self.targets)?;
        columns::write_points(out, "seekers", &self.seekers)?;
        out.write("taken", &[taken.len()], taken.iter().copied())
    }

    fn read_answer(&self, folder: &Path) -> Result<Vec<i32>, Error> {
        Array::open(folder, "taken", &[Some(self.rows())])?.read()
    }

    fn admits(&self, _: &Vec<i32>, actual: &Vec<i32>) -> Result<(), String> {
        rounding::first_fault(self, actual).map_or(Ok(()), Err)
    }
}
