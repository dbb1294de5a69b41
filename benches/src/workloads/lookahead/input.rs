//! Where the vehicles come from: the generator, or a user's arrays of one frame or of many.

use std::{path::Path, sync::Arc};

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_kernels::lookahead::Rule;
use swarmbench_scenarios::traffic::{self, Layout, Order};

use super::{Lookahead, Vehicles};
use crate::{
    Array, Error, Footprint, Request, Source,
    contract::arrays::{Rounded, Scale},
    workloads::{
        columns,
        recording::{Arrays, Extent, Timeline},
    },
};

pub(super) const LAYOUT_NAMES: [&str; 3] = ["uniform", "clustered", "lanes"];
const LAYOUTS: [Layout; 3] = [Layout::Uniform, Layout::Clustered, Layout::Lanes];
pub(super) const ORDER_NAMES: [&str; 2] = ["random", "spatial"];
const ORDERS: [Order; 2] = [Order::Random, Order::Spatial];

/// The bytes for each vehicle of a frame, at any number of threads.
const WORKING_BYTES: f64 = 160.0;

/// The bytes for each vehicle where all are in crowds, which `tuned` copies into a tree.
const CROWD_BYTES: f64 = 360.0;

/// About the most vehicles to a square tile that a generated cluster adds to the mean.
const CLUSTER_DENSITY: f64 = 10.0;

/// A square of four radii must hold more vehicles than this before `tuned` takes any for a crowd.
const LEAST_CROWD: f64 = 500.0;

/// The arrays `position` and `heading`, with their headers read.
fn open(folder: &Path) -> Result<(Arrays, Array), Error> {
    let arrays = Arrays::open(folder, &[2])?;
    let any_lengths = vec![None; arrays.position.shape().len() - 1];
    let [_, heading] =
        columns::open_alike(folder, ["position", "heading"], &[&any_lengths[..], &[Some(2)]].concat())?;
    Ok((arrays, heading))
}

pub(super) fn footprint(request: &Request) -> Result<Footprint, Error> {
    let extent = match request.file(Source::Input) {
        Some(folder) => open(folder)?.0.extent()?,
        None => Extent::generated(1, request.size(), 2),
    };
    let vehicle_bytes = if may_have_crowds(request) { CROWD_BYTES } else { WORKING_BYTES };
    // A recording's answers are held while a variant's own are collected and joined.
    let answer_bytes = if extent.effort() > 1.0 { 12.0 } else { 0.0 };
    Ok(extent.footprint(16.0, answer_bytes, vehicle_bytes))
}

/// A user's arrays may hold anything.
fn may_have_crowds(request: &Request) -> bool {
    // The grid's cells have a least size, whatever the radius.
    let area = (4.0 * request.number("radius").max(1e-3)).powi(2);
    request.file(Source::Input).is_some()
        || (request.number("density") + CLUSTER_DENSITY) * area > LEAST_CROWD
}

pub(super) fn make(request: &Request) -> Result<Lookahead, Error> {
    let radius = request.number("radius");
    let rule = Rule::new(request.number("ahead") as f32, radius as f32);
    if let Some(folder) = request.file(Source::Input) {
        let (mut arrays, heading) = open(folder)?;
        let order = arrays.order()?;
        let Rounded { rows, note } = arrays.read_position(Scale::Radius(radius))?;
        let points = |rows: Vec<[f32; 2]>| order.arrange(rows).into_iter().map(Vec2::from_array).collect();
        let position = points(rows);
        let heading = points(heading.read_rows()?);
        return Ok(Lookahead {
            note,
            is_from_file: true,
            ..whole(position, heading, order.into_timeline(), rule)
        });
    }
    columns::check_point_count(request.size())?;
    let layout = columns::chosen(request, "layout", LAYOUT_NAMES, LAYOUTS);
    let order = columns::chosen(request, "order", ORDER_NAMES, ORDERS);
    let (position, heading) =
        traffic::generate(request.size(), layout, order, request.number("density"), request.seed());
    Ok(whole(position, heading, Timeline::single(request.size()), rule))
}

/// The input with `size` vehicles in its largest frame.
pub(super) fn thinned(all: &Lookahead, size: usize) -> Lookahead {
    let (timeline, rows) = all.timeline.thinned(size);
    let (position, heading) = rows.par_iter().map(|&row| (all.position()[row], all.heading()[row])).unzip();
    whole(position, heading, timeline, all.rule)
}

pub(super) fn whole(position: Vec<Vec2>, heading: Vec<Vec2>, timeline: Timeline, rule: Rule) -> Lookahead {
    Lookahead {
        all: Arc::new(Vehicles { position, heading }),
        timeline,
        rule,
        note: None,
        is_from_file: false,
    }
}
