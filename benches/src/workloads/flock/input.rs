//! Where the agents come from: the generator, a user's arrays, or a table.

use std::{path::Path, sync::Arc};

use swarmbench_kernels::flock::Rule;
use swarmbench_scenarios::flocks::{self, Layout, Plan};

use super::{EVEN_NEIGHBOURS, Flock, variants};
use crate::{
    Error, Footprint, Request, Source,
    contract::arrays::{Rounded, Scale, TableCoordinates, round_positions},
    workloads::{
        columns,
        recording::{Arrays, Extent, RowOrder, Timeline, table},
    },
};

pub(super) const LAYOUT_NAMES: [&str; 2] = ["uniform", "clustered"];
const LAYOUTS: [Layout; 2] = [Layout::Uniform, Layout::Clustered];

/// The most neighbours in generated clusters, as a multiple of those at even density.
const CLUSTERED_EFFORT: f64 = 4.0;

/// Where the positions are.
enum Origin<'a> {
    Generated,
    Arrays(&'a Path),
    Table(&'a Path),
}

impl<'a> Origin<'a> {
    fn of(request: &'a Request) -> Result<Self, Error> {
        match request.file(Source::Input) {
            Some(file) if table::is_table(file) => Ok(Self::Table(file)),
            _ if request.columns.is_some() => {
                Err(Error::new("--columns is for a table, given as --input FILE"))
            }
            Some(folder) => Ok(Self::Arrays(folder)),
            None => Ok(Self::Generated),
        }
    }
}

/// The parameter `dimensions`, unless it is left to the input.
fn asked_axes(request: &Request) -> Result<Option<usize>, Error> {
    match request.integer("dimensions") {
        1 => Err(Error::new("dimensions must be 2 or 3, or 0 for those of the input, not \"1\"")),
        axes => Ok((axes > 0).then_some(axes as usize)),
    }
}

/// The axes that are read of a `file` which has `own`.
fn axes_of(file: &Path, own: usize, asked: Option<usize>) -> Result<usize, Error> {
    match asked.unwrap_or(own) {
        axes if axes <= own => Ok(axes),
        _ => Err(Error::in_file(file, "dimensions is 3, but its positions have no third coordinate")),
    }
}

pub(super) fn footprint(request: &Request) -> Result<Footprint, Error> {
    let asked = asked_axes(request)?;
    let mut crowding = 1.0;
    let extent = match Origin::of(request)? {
        Origin::Arrays(folder) => Arrays::open(folder, &[2, 3])?.extent()?,
        Origin::Table(file) => table::extent(file, request.columns.as_ref(), asked.unwrap_or(3))?,
        Origin::Generated => {
            let plan = plan(request);
            let even = plan.neighbours.min(plan.agents as f64) / EVEN_NEIGHBOURS;
            crowding = even * if plan.layout == Layout::Clustered { CLUSTERED_EFFORT } else { 1.0 };
            Extent::generated(plan.frames, plan.agents, asked.unwrap_or(2))
        }
    };
    let axes = asked.unwrap_or(extent.axes) as f64;
    let answer_bytes = 4.0 * (1.0 + axes);
    let agent_bytes = answer_bytes + variants::scratch_bytes(request);
    Ok(extent
        .footprint(4.0 * axes, 2.0 * answer_bytes, agent_bytes)
        .of_effort(extent.effort() * crowding.max(1.0)))
}

fn plan(request: &Request) -> Plan {
    Plan {
        agents: request.size(),
        frames: request.integer("frames") as usize,
        radius: request.number("radius"),
        neighbours: request.number("neighbours"),
        layout: columns::chosen(request, "layout", LAYOUT_NAMES, LAYOUTS),
        seed: request.seed(),
    }
}

pub(super) fn make(request: &Request) -> Result<Flock, Error> {
    let asked = asked_axes(request)?;
    let rule = Rule::new(request.number("radius") as f32, request.integer("k") as usize);
    let scale = Scale::Radius(request.number("radius"));
    match Origin::of(request)? {
        Origin::Generated => {
            columns::check_point_count(request.size())?;
            if asked == Some(3) {
                generated::<3>(&plan(request), rule)
            } else {
                generated::<2>(&plan(request), rule)
            }
        }
        Origin::Arrays(folder) => {
            let mut arrays = Arrays::open(folder, &[2, 3])?;
            let axes = axes_of(arrays.position.path(), arrays.axes(), asked)?;
            let order = arrays.order()?;
            Ok(match axes {
                2 => recorded::<2>(arrays.read_position(scale)?, order, rule),
                _ => recorded::<3>(arrays.read_position(scale)?, order, rule),
            })
        }
        Origin::Table(file) => {
            let table = table::read(file, request.columns.as_ref(), asked.unwrap_or(3))?;
            let axes = axes_of(file, table.axes, asked)?;
            let order = RowOrder::new(table.order).map_err(|cause| Error::in_file(file, cause))?;
            let coordinates = TableCoordinates { file, axes, values: table.coordinates };
            let mut flock = match axes {
                2 => recorded::<2>(rounded(coordinates, scale)?, order, rule),
                _ => recorded::<3>(rounded(coordinates, scale)?, order, rule),
            };
            flock.remarks.insert(0, format!("The columns: {}.", table.columns_read));
            Ok(flock)
        }
    }
}

/// It frees the table's own numbers before the rows are put in order.
fn rounded<const D: usize>(mut coordinates: TableCoordinates, scale: Scale) -> Result<Rounded<D>, Error> {
    round_positions(&mut coordinates, scale)
}

fn generated<const D: usize>(plan: &Plan, rule: Rule) -> Result<Flock, Error> {
    let position = flocks::generate::<D>(plan);
    if !position.as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
        return Err(Error::new("the world is too wide for float32: lower radius, or raise neighbours"));
    }
    let timeline = if plan.frames > 1 {
        Timeline::stacked(plan.frames, plan.agents)
    } else {
        Timeline::single(plan.agents)
    };
    Ok(whole(position.into_flattened(), D, timeline, rule))
}

fn recorded<const D: usize>(position: Rounded<D>, order: RowOrder, rule: Rule) -> Flock {
    let coordinates = order.arrange(position.rows).into_flattened();
    let flock = whole(coordinates, D, order.into_timeline(), rule);
    Flock { remarks: Vec::from_iter(position.note), is_from_file: true, ..flock }
}

/// The input with `size` agents in its largest frame. The radius grows, so that they keep their neighbours
/// where they are spread out, and the work stays quadratic where they are piled up.
pub(super) fn thinned(all: &Flock, size: usize) -> Flock {
    let (timeline, rows) = all.timeline.thinned(size);
    let coordinates = rows.iter().flat_map(|row| &all.coordinates()[row * all.axes..][..all.axes]).copied();
    let growth = (all.timeline.largest() as f64 / size.max(1) as f64).powf(1.0 / all.axes as f64);
    let radius = (all.rule.radius() * growth.max(1.0) as f32).min(f32::MAX);
    whole(coordinates.collect(), all.axes, timeline, Rule::new(radius, all.rule.k()))
}

fn whole(coordinates: Vec<f32>, axes: usize, timeline: Timeline, rule: Rule) -> Flock {
    Flock { all: Arc::new(coordinates), axes, timeline, rule, remarks: Vec::new(), is_from_file: false }
}
