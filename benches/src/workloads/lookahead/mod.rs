//! The `lookahead` workload: vehicles that each look for a blocker.

#[cfg(feature = "peers")]
mod peers;
mod rounding;

use std::path::Path;

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_kernels::lookahead::{self, Rule};
use swarmbench_scenarios::traffic::{self, Layout, Order};

use super::{
    columns::{self, LONGEST},
    indices::{Indexed, Reusing},
};
use crate::{
    Array, Checksum, Description, Dump, Error, Footprint, Param, Request, Source, SpotCheck, Variant,
    Workload,
};

const LAYOUT_NAMES: [&str; 3] = ["uniform", "clustered", "lanes"];
const LAYOUTS: [Layout; 3] = [Layout::Uniform, Layout::Clustered, Layout::Lanes];
const ORDER_NAMES: [&str; 2] = ["random", "spatial"];
const ORDERS: [Order; 2] = [Order::Random, Order::Spatial];

/// Each sampled vehicle is tested against all others, so a million of them take about half a second.
const SPOT_VEHICLES: usize = 500;

/// The hungriest variant is `tuned` when every vehicle is in a crowd.
const WORKING_BYTES: f64 = 160.0;

/// The input of `lookahead`. The answer is the index of each vehicle's blocker, or −1.
pub struct Lookahead {
    position: Vec<Vec2>,
    heading: Vec<Vec2>,
    rule: Rule,
}

impl Lookahead {
    /// Where each vehicle is.
    pub fn position(&self) -> &[Vec2] {
        &self.position
    }

    /// Which way each faces.
    pub fn heading(&self) -> &[Vec2] {
        &self.heading
    }

    /// The parameters.
    pub fn rule(&self) -> Rule {
        self.rule
    }
}

impl Indexed for Lookahead {
    fn rows(&self) -> usize {
        self.position.len()
    }
}

impl Workload for Lookahead {
    type Answer = Vec<i32>;

    fn describe() -> Description {
        let generated = |param: Param| param.replaced_by(Source::Input);
        Description::kernel("lookahead", "Each vehicle asks whether another is in its way")
            .item("vehicle")
            .size(1_000_000)
            .tour(10_000)
            .param(Param::number("ahead", 1.1, -LONGEST..=LONGEST, "how far in front the probe lies"))
            .param(Param::number("radius", 1.5, 0.0..=LONGEST, "how near to the probe a blocker is"))
            .param(generated(Param::number("density", 0.05, 1e-18..=1e18, "vehicles to a square tile")))
            .param(generated(Param::choice("order", &ORDER_NAMES, "how vehicles are numbered")))
            .param(generated(Param::choice("layout", &LAYOUT_NAMES, "how they are spread")))
            .reads(Source::Input)
            .answer_arrays(&["blocker"])
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![
            Variant::new(
                "reference",
                Reusing(|all: &Self, blocker, ()| {
                    lookahead::reference(&all.position, &all.heading, all.rule, blocker)
                }),
            ),
            #[cfg(feature = "peers")]
            super::peers::variant("peer-rstar", peers::reach, peers::rstar),
            #[cfg(feature = "peers")]
            super::peers::variant("peer-kiddo", peers::reach, peers::kiddo),
            Variant::new(
                "tuned",
                Reusing(|all: &Self, blocker, scratch| {
                    lookahead::tuned(&all.position, &all.heading, all.rule, blocker, scratch)
                }),
            ),
        ]
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let count = columns::point_count(request, "position", request.size())?;
        Ok(Footprint::new(16.0 * count, WORKING_BYTES * count).of_size(count as usize))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        let (position, heading) = match request.file(Source::Input) {
            Some(folder) => {
                let [position, heading] =
                    columns::open_alike(folder, ["position", "heading"], &columns::POINTS)?;
                (columns::read_points(position)?, columns::read_points(heading)?)
            }
            None => {
                columns::check_point_count(request.size())?;
                let layout = columns::chosen(request, "layout", LAYOUT_NAMES, LAYOUTS);
                let order = columns::chosen(request, "order", ORDER_NAMES, ORDERS);
                traffic::generate(request.size(), layout, order, request.number("density"), request.seed())
            }
        };
        Ok(Self {
            position,
            heading,
            rule: Rule::new(request.number("ahead") as f32, request.number("radius") as f32),
        })
    }

    fn items(&self) -> usize {
        self.rows()
    }

    fn digest(&self) -> Checksum {
        columns::points_digest([&self.position, &self.heading])
    }

    fn checksum(blocker: &Vec<i32>) -> Checksum {
        columns::digest(blocker, |&blocker| blocker as u64)
    }

    fn difference(&self, expected: &Vec<i32>, actual: &Vec<i32>) -> String {
        columns::difference(expected, actual, |vehicle| format!("blocker[{vehicle}]"))
    }

    fn spot_check(&self, blocker: &Vec<i32>) -> SpotCheck {
        let wrong = columns::sampled_rows(self.rows(), SPOT_VEHICLES).find_map_first(|vehicle| {
            let expected = lookahead::blocker_of(vehicle, &self.position, &self.heading, self.rule);
            (blocker[vehicle] != expected)
                .then(|| format!("blocker[{vehicle}] is {}, not {expected}", blocker[vehicle]))
        });
        wrong.map_or(SpotCheck::Sampled, SpotCheck::Wrong)
    }

    /// A user's vehicles are thinned evenly, so that a pile among them stays a pile.
    fn smaller(&self, request: &Request, size: usize) -> Option<Self> {
        if request.file(Source::Input).is_none() {
            return Self::make(&request.with_size(size)).ok();
        }
        let rows = columns::sampled_rows(self.rows(), size);
        let (position, heading) = rows.map(|row| (self.position[row], self.heading[row])).unzip();
        Some(Self { position, heading, rule: self.rule })
    }

    fn dump(&self, blocker: &Vec<i32>, out: &mut Dump) -> Result<(), Error> {
        columns::write_points(out, "position", &self.position)?;
        columns::write_points(out, "heading", &self.heading)?;
        out.write("blocker", &[blocker.len()], blocker.iter().copied())
    }

    fn read_answer(&self, folder: &Path) -> Result<Vec<i32>, Error> {
        Array::open(folder, "blocker", &[Some(self.rows())])?.read()
    }

    fn admits(&self, expected: &Vec<i32>, actual: &Vec<i32>) -> Result<(), String> {
        rounding::first_fault(self, expected, actual).map_or(Ok(()), Err)
    }
}
