//! The `nearest` workload: seekers that take targets in turn.

mod audit;
#[cfg(feature = "peers")]
mod peer_rstar;
mod rounding;

use std::path::Path;

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_kernels::nearest;
use swarmbench_scenarios::targets::{self, Layout};

use super::{
    columns::{self, LONGEST},
    indices::{Indexed, Reusing},
};
use crate::{
    Array, Checksum, Description, Dump, Error, Footprint, Param, Request, Source, SpotCheck, Variant,
    Workload,
};

const LAYOUT_NAMES: [&str; 2] = ["uniform", "crowded"];
const LAYOUTS: [Layout; 2] = [Layout::Uniform, Layout::Crowded];

/// For each target. The hungriest variant is `tuned` when the targets lie on one line.
const WORKING_BYTES: f64 = 100.0;

/// The input of `nearest`. The answer is the index of the target that each seeker takes, or −1.
pub struct Nearest {
    targets: Vec<Vec2>,
    seekers: Vec<Vec2>,
    clear: f32,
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
                Reusing(|hunt: &Self, taken, ()| {
                    nearest::reference(&hunt.targets, &hunt.seekers, hunt.clear, taken)
                }),
            ),
            #[cfg(feature = "peers")]
            super::peers::variant("peer-rstar", peer_rstar::reach, peer_rstar::hand_out),
            Variant::new(
                "tuned",
                Reusing(|hunt: &Self, taken, scratch| {
                    nearest::tuned(&hunt.targets, &hunt.seekers, hunt.clear, taken, scratch)
                }),
            ),
        ]
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let targets = columns::point_count(request, "targets", request.size())?;
        let seekers = columns::point_count(request, "seekers", request.size() / 10)?;
        Ok(Footprint::new(8.0 * (targets + seekers), WORKING_BYTES * targets + 8.0 * seekers)
            .of_size(targets as usize))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        let (targets, seekers) = match request.file(Source::Input) {
            Some(folder) => {
                let read = |name| columns::read_points(Array::open(folder, name, &columns::POINTS)?);
                (read("targets")?, read("seekers")?)
            }
            None => {
                columns::check_point_count(request.size())?;
                targets::generate(
                    request.size(),
                    columns::chosen(request, "layout", LAYOUT_NAMES, LAYOUTS),
                    request.seed(),
                )
            }
        };
        Ok(Self { targets, seekers, clear: request.number("clear") as f32 })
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
        Some(Self { targets: thin(&self.targets), seekers: thin(&self.seekers), clear: self.clear })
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
