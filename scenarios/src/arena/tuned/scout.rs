//! Looking, with grids that hold only what can be seen.
//!
//! This tick's lookers have ids in a row, so they stand in a narrow strip of the world. Each job takes
//! some of them, and builds its own grids of what lies in the box around those.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::Phase;
use swarmbench_kernels::{ability::Mask, neighbours::NeighbourGrid};

use super::{block::LANES, spans::Span, troops::Troops};
use crate::arena::{
    armoury::SIGHT,
    body::GONE,
    items::{Items, Place},
    look::{Order, Radar, View},
    stage::{LOOK_TICKS, Stage},
};

/// The fewest looks worth a job and its grids.
const JOB_LOOKS: usize = 512;

/// The columns of plots, beside those of its lookers, that a job has room for from the start.
const SPARE_COLUMNS: usize = 6;

/// The radius that the grid of units is made for. Most searches are far shorter than a unit's sight.
const USUAL_RADIUS: f32 = 6.0;

/// Tiles by which a search is widened, which is more than any rounding within the largest world.
const SLACK: f32 = 0.0625;

#[derive(Debug)]
pub(super) struct Scouts {
    scouts: Vec<Scout>,
    /// One for each looker.
    orders: Vec<Order>,
}

/// One job's memory.
#[derive(Debug)]
#[repr(align(128))]
struct Scout {
    units: Radar,
    drops: Radar,
    /// The [`Order::Take`]s among its orders, with their units.
    takings: Vec<(u32, Place)>,
}

impl Scouts {
    pub(super) fn new(stage: &Stage) -> Self {
        let layout = stage.layout;
        let lookers = layout.units().div_ceil(LOOK_TICKS as usize);
        let jobs = (lookers / JOB_LOOKS).clamp(1, rayon::current_num_threads());
        let (looks, column) = (lookers.div_ceil(jobs), layout.units().div_ceil(layout.plots) * layout.down);
        let radar = || {
            let room = layout.units().min(looks + SPARE_COLUMNS * column);
            let (ids, positions) = (Vec::with_capacity(room), Vec::with_capacity(room));
            let mut radar = Radar { ids, positions, grid: NeighbourGrid::default() };
            radar.grid.clear_and_reserve(room);
            radar
        };
        let scout = |_| Scout { units: radar(), drops: radar(), takings: Vec::with_capacity(looks) };
        Self { scouts: (0..jobs).map(scout).collect(), orders: Vec::with_capacity(lookers) }
    }

    pub(super) fn look(
        &mut self,
        troops: &Troops,
        stage: &Stage,
        items: &Items,
        pads: &NeighbourGrid,
        phase: Phase,
    ) {
        let lookers = stage.lookers();
        self.orders.resize(lookers.len(), Order::Wait);
        self.scouts.iter_mut().for_each(|scout| scout.takings.clear());
        let looks = lookers.len().div_ceil(self.scouts.len()).max(1);
        let jobs = self.scouts.par_iter_mut().zip(self.orders.par_chunks_mut(looks)).enumerate();
        jobs.for_each(|(job, (scout, orders))| {
            phase.job(|| {
                let first = lookers.start + job * looks;
                scout.survey(first..first + orders.len(), troops, stage, items);
                let view = View { stage, items, pads, units: &scout.units, drops: &scout.drops };
                for (id, order) in (first..).zip(orders) {
                    let (block, lane) = (&troops.blocks[id / LANES], id % LANES);
                    let body = block.body(lane, troops.seen[id]);
                    // Nobody farther off than a living target can be the nearest enemy.
                    let target = troops.seen.get(body.target as usize).filter(|&&target| target != GONE);
                    let bound = target.map_or(f32::INFINITY, |target| target.distance(body.position) + SLACK);
                    *order = view.order(id, &body, block.gear(lane), bound);
                    if let Order::Take(place) = *order {
                        scout.takings.push((id as u32, place));
                    }
                }
            });
        });
    }

    pub(super) fn orders(&self) -> &[Order] {
        &self.orders
    }

    /// In the order of ids.
    pub(super) fn takings(&self) -> impl Iterator<Item = &(u32, Place)> {
        self.scouts.iter().flat_map(|scout| &scout.takings)
    }
}

impl Scout {
    /// Builds the grids for these `lookers`.
    fn survey(&mut self, lookers: Range<usize>, troops: &Troops, stage: &Stage, items: &Items) {
        let margin = stage.armoury.sight(Mask::MAX) + SLACK;
        let sight = Span::of(troops.seen[lookers].iter().copied()).widened(margin);
        for radar in [&mut self.units, &mut self.drops] {
            radar.ids.clear();
            radar.positions.clear();
        }
        for (first, spans) in (0..).step_by(LANES).zip(&troops.spans) {
            if spans.units.meets(sight) {
                gather(&mut self.units, first, troops.seen[first..][..LANES].iter().copied(), sight);
            }
            if spans.drops.meets(sight) {
                let places = items.drops[first..].iter().take(LANES).map(|drop| drop.place(stage.tick));
                gather(&mut self.drops, first, places, sight);
            }
        }
        self.units.grid.rebuild(&self.units.positions, USUAL_RADIUS);
        self.drops.grid.rebuild(&self.drops.positions, SIGHT);
    }
}

/// Adds to `radar` those of a block's `places` that are in `sight`, without a branch for each.
#[inline(always)]
fn gather(radar: &mut Radar, first: usize, places: impl Iterator<Item = Vec2>, sight: Span) {
    let (mut ids, mut positions, mut kept) = ([0; LANES], [Vec2::ZERO; LANES], 0);
    for (id, position) in (first as u32..).zip(places) {
        (ids[kept % LANES], positions[kept % LANES]) = (id, position);
        kept += usize::from(sight.holds(position));
    }
    radar.ids.extend_from_slice(&ids[..kept]);
    radar.positions.extend_from_slice(&positions[..kept]);
}
