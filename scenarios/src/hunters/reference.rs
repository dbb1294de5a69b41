//! The definition: one struct for each killer, a window for each chunk, and an `rstar` index.

use std::{cmp::Reverse, ops::Range};

use rayon::prelude::*;
use rstar::RTree;
use swarmbench_engine::{Grid, Phase, Phases, ones};
use swarmbench_kernels::{scan::Layers, spread};

use super::{
    byte_layers::ByteLayers,
    cloud::RULE,
    effect::Effect,
    geometry::Cell,
    ground::Ground,
    index::{Index, Indices},
    killer::Killer,
    planning::ScratchPool,
    target::{Kind, Target},
    turn::{Due, Turn},
    world::World,
};
use crate::scenario::Stepper;

/// The work in one parallel job, each about 50 µs: the killers that walk, the killers that bid or
/// take a turn, and the chunks that are scanned.
const JOB_WALKS: usize = 8192;
const JOB_TURNS: usize = 256;
const JOB_CHUNKS: usize = 4096;

/// Ticks a [`World`] as it is, with plain loops.
#[derive(Debug)]
pub struct Reference {
    pub(super) world: World,
    layers: ByteLayers,
    indices: Indices<RTree<[f64; 2]>>,
    pool: ScratchPool,
}

impl Reference {
    fn with_scratch(mut world: World, mut pool: ScratchPool) -> Self {
        let layers = ByteLayers::of(&world.ground);
        world.ground.reserve_planner(world.killers.len(), &mut pool);
        Self { layers, indices: Indices::of(&world.ground), pool, world }
    }
}

impl Stepper<World> for Reference {
    fn load(world: World) -> Self {
        Self::with_scratch(world, ScratchPool::default())
    }

    fn reload(&mut self, world: &World) {
        *self = Self::with_scratch(world.clone(), std::mem::take(&mut self.pool));
    }

    fn tick(&mut self, phases: Phases) {
        let Self { world: World { ground, killers, bids }, layers, indices, pool } = self;
        phases.run("events", |_| ground.run_events(killers, &mut Vec::new()));
        phases.run("plan", |phase| ground.search(killers, pool, phase));
        phases.run("spread", |_| {
            let rows = ground.cloud.sweep(ground.now, spread_rows);
            layers.follow_cloud(ground, rows);
        });
        phases.run("scan", |phase| {
            ground.scan(|ground, kind, rows| scan(ground, layers.layers(), kind, rows, phase));
            indices.apply_changes(ground);
        });
        phases.run("bid", |phase| {
            let jobs = ground.bidders(killers.len()).into_par_iter().chunks(JOB_TURNS);
            let bid = |id: usize| ground.bid(id as u32, &killers[id], indices).map(Reverse);
            bids.par_extend(
                jobs.flat_map_iter(|ids| phase.job(|| ids.into_iter().filter_map(bid).collect::<Vec<_>>())),
            );
        });
        phases.run("assign", |_| ground.assign(bids, killers, indices));
        phases.run("steal", |_| ground.steal(killers, &mut Vec::new()));
        let effects = phases.run("killers", |phase| take_turns(ground, killers, phase));
        phases
            .run("effects", |_| effects.into_iter().for_each(|effect| layers.apply(effect, ground, killers)));
        phases.run("plan", |_| ground.deliver_paths(killers, pool));
        phases.run("nests", |phase| {
            ground.found_nests();
            ground.raid(phase);
            ground.end_tick();
            indices.apply_changes(ground);
        });
        phases.run("walk", |phase| {
            killers.par_chunks_mut(JOB_WALKS).for_each(|killers| {
                phase.job(|| killers.iter_mut().for_each(|killer| killer.motion.walk_to(ground.now)));
            });
        });
    }

    fn messages(&self) -> Vec<(&'static str, String)> {
        self.world.messages()
    }

    fn world(&self) -> World {
        self.world.clone()
    }

    fn into_world(self) -> World {
        self.world
    }
}

/// Gives each due killer its turn, and lists the effects in the order of ids.
fn take_turns(ground: &Ground, killers: &mut [Killer], phase: Phase) -> Vec<Effect> {
    let due = Due::now(killers.len(), ground);
    let mut all_effects = Vec::new();
    for run in due.runs() {
        let jobs = killers[run.clone()].par_chunks_mut(JOB_TURNS).enumerate();
        all_effects.par_extend(jobs.flat_map_iter(|(job, killers)| {
            let mut effects = Vec::new();
            phase.job(|| {
                for (id, killer) in ((run.start + job * JOB_TURNS) as u32..).zip(killers) {
                    Turn { id, killer, ground, effects: &mut effects }.take(&due);
                }
            });
            effects
        }));
    }
    all_effects
}

fn spread_rows(pollution: &mut [u32], width: usize) {
    let old = Vec::from(&*pollution);
    spread::reference(&old, width, RULE, pollution);
}

fn scan(
    ground: &mut Ground,
    layers: Layers<'_, Grid<bool>>,
    kind: Kind,
    rows: Range<usize>,
    phase: Phase,
) -> usize {
    let radius = ground.parameters.radius_chunks;
    let side = ground.charted.width();
    let alive = &ground.enemies.alive;
    let listed = ground.target_lists.listed(kind);
    // Each chunk or enemy that is a target, or was one.
    let check = |y: usize| -> Vec<(Cell, bool)> {
        if kind == Kind::Place {
            let chunks = (0..side).map(|x| (x, layers.is_on_frontier(x, y, radius)));
            let of_note = chunks.filter(|&(x, is_found)| is_found || listed.get(x, y));
            return of_note.map(|(x, is_found)| (Cell::of_chunk(x, y), is_found)).collect();
        }
        let words =
            (2 * y..2 * y + 2).flat_map(|y| alive.row(y).iter().enumerate().map(move |word| (word, y)));
        let enemies =
            words.flat_map(|((word, &bits), y)| ones(bits).map(move |bit| Cell::new(64 * word + bit, y)));
        enemies.map(|cell| (cell, layers.is_near_cloud(cell.chunk_column(), y, radius))).collect()
    };
    let jobs = rows.into_par_iter().chunks(JOB_CHUNKS.div_ceil(side));
    let checked: Vec<Vec<_>> =
        jobs.map(|rows| phase.job(|| rows.into_iter().flat_map(check).collect())).collect();
    let mut found = 0;
    for (cell, is_found) in checked.into_iter().flatten() {
        ground.target_lists.offer(Target { kind, cell }, is_found);
        found += usize::from(is_found);
    }
    found
}

fn point(cell: Cell) -> [f64; 2] {
    [cell.x.into(), cell.y.into()]
}

impl Index for RTree<[f64; 2]> {
    fn of(cells: Vec<Cell>, _: usize) -> Self {
        Self::bulk_load(cells.into_iter().map(point).collect())
    }

    fn set(&mut self, cell: Cell, is_listed: bool) {
        if !is_listed {
            self.remove(&point(cell));
        } else if !self.contains(&point(cell)) {
            self.insert(point(cell));
        }
    }

    fn nearest(&self, from: Cell, range: u32) -> Option<Cell> {
        let (nearest, distance_squared) = self.nearest_neighbors_with_distance_2(&point(from))?;
        let cells = nearest.into_iter().map(|&[x, y]| Cell::new(x as usize, y as usize));
        cells.min().filter(|_| distance_squared <= f64::from(range) * f64::from(range))
    }
}
