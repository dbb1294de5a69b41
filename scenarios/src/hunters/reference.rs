//! The plain way: one struct for each killer, a window for each chunk, and an `rstar` index.

use std::{cmp::Reverse, ops::Range};

use rayon::prelude::*;
use rstar::RTree;
use swarmbench_engine::{Grid, Phases, ones};
use swarmbench_kernels::{scan::Layers, spread};

use super::{
    World,
    board::{Kind, Target},
    cloud::{RULE, mark_plainly},
    geometry::Cell,
    ground::Ground,
    index::{Index, Indices},
    planner::Spare,
    turn::{Due, Effect, Turn},
};
use crate::scenario::Stepper;

/// The killers that walk in one parallel job, those that bid or take a turn in one, and the chunks that
/// one scans: each about 50 µs of work.
const JOB_WALKS: usize = 8192;
const JOB_TURNS: usize = 256;
const JOB_CHUNKS: usize = 4096;

/// Ticks a [`World`] as it is, with plain loops.
#[derive(Debug)]
pub struct Reference {
    pub(super) world: World,
    /// The polluted, charted and water layers, with a byte for each chunk.
    layers: [Grid<bool>; 3],
    indices: Indices<RTree<[f64; 2]>>,
    spare: Spare,
}

impl Stepper<World> for Reference {
    fn load(mut world: World) -> Self {
        let (Layers { polluted, charted, water, .. }, mut spare) = (world.ground.layers(), Spare::default());
        let layers = [polluted, charted, water].map(Grid::from);
        world.ground.equip_planner(world.killers.len(), &mut spare);
        Self { layers, indices: Indices::of(&world.ground), spare, world }
    }

    fn reload(&mut self, world: &World) {
        let spare = std::mem::take(&mut self.spare);
        *self = Self { spare, ..Self::load(world.clone()) };
    }

    fn tick(&mut self, phases: Phases) {
        let Self { world: World { ground, killers, bids }, layers, indices, spare } = self;
        phases.run("events", |_| ground.run_events(killers, &mut Vec::new()));
        let mut effects = Vec::new();
        ground.search_during(killers, spare, phases, |ground, killers| {
            phases.run("spread", |_| {
                let rows = ground.cloud.sweep(ground.now, spread_rows, mark_plainly);
                for y in rows {
                    layers[0]
                        .row_mut(y)
                        .iter_mut()
                        .zip(ground.cloud.pollution.row(y))
                        .for_each(|(is, &held)| *is = held > 0);
                }
            });
            phases.run("scan", |_| {
                ground.scan(|ground, kind, rows| {
                    scan(ground, Layers::new(&layers[0], &layers[1], &layers[2]), kind, rows)
                });
                indices.catch_up(ground);
            });
            phases.run("bid", |_| {
                let bidders = ground.bidders(killers.len()).into_par_iter().with_min_len(JOB_TURNS);
                bids.par_extend(
                    bidders.filter_map(|id| ground.bid(id as u32, &killers[id], indices)).map(Reverse),
                );
            });
            phases.run("assign", |_| ground.assign(bids, killers, indices));
            phases.run("steal", |_| ground.steal(killers, &mut Vec::new()));
            phases.run("killers", |_| {
                let due = Due::now(killers.len(), ground);
                for run in due.runs() {
                    let jobs = killers[run.clone()].par_chunks_mut(JOB_TURNS).enumerate();
                    effects.par_extend(jobs.flat_map_iter(|(job, killers)| {
                        let mut effects = Vec::new();
                        for (id, killer) in ((run.start + job * JOB_TURNS) as u32..).zip(killers) {
                            Turn { id, killer, ground, effects: &mut effects }.take(&due);
                        }
                        effects
                    }));
                }
            });
        });
        phases.run("effects", |_| {
            for effect in effects {
                if let Effect::Charted(cell) = effect {
                    ground.radar(cell).places().for_each(|chunk| layers[1][chunk] = true);
                }
                ground.apply(effect, killers);
            }
        });
        phases.run("plan", |_| ground.deliver_paths(killers, spare));
        phases.run("nests", |_| {
            ground.found_nests();
            ground.raid();
            ground.end_tick();
            indices.catch_up(ground);
        });
        phases.run("walk", |_| {
            killers.par_iter_mut().with_min_len(JOB_WALKS).for_each(|killer| killer.gait.walk_to(ground.now));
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

fn spread_rows(pollution: &mut [u32], width: usize) {
    let old = Vec::from(&*pollution);
    spread::reference(&old, width, RULE, pollution);
}

fn scan(ground: &mut Ground, layers: Layers<'_, Grid<bool>>, kind: Kind, rows: Range<usize>) -> usize {
    let (radius, side, alive) =
        (ground.parameters.radius_chunks, ground.charted.width(), &ground.enemies.alive);
    let listed = ground.board.listed(kind);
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
        enemies.map(|cell| (cell, layers.is_near_cloud(cell.chunk().0, y, radius))).collect()
    };
    let checked: Vec<_> = rows.into_par_iter().with_min_len(JOB_CHUNKS.div_ceil(side)).map(check).collect();
    let mut found = 0;
    for (cell, is_found) in checked.into_iter().flatten() {
        ground.board.offer(Target { kind, cell }, is_found);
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
