//! All units, in blocks, and the companies of blocks that are one job each.
//!
//! Ids run plot by plot and every unit respawns at home, so neighbours in the world stay near each
//! other in memory. Nothing is ever sorted, and a unit's id is its place.

use std::mem;

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_kernels::ability::{self, Held};

use super::{
    block::{Block, Cooldowns, LANES, Lane},
    spans::Spans,
};
use crate::arena::{
    body::GONE,
    items::Item,
    stage::Stage,
    unit::{Stored, Unit},
};

/// The fewest blocks worth a job: about 30 µs of work, more than waking a worker costs.
const COMPANY_BLOCKS: usize = 64;

/// Fewer units look and strike on one thread, and sharing only their acting made a tick a tenth slower.
const LEAST_SHARED: usize = 1 << 14;

/// More jobs than threads let a thread that finishes early take work from one that was held up.
const COMPANIES_A_THREAD: usize = 16;

#[derive(Debug)]
pub(super) struct Troops {
    pub(super) blocks: Vec<Block>,
    pub(super) spans: Vec<Spans>,
    /// Where each unit was when the tick began, padded to whole blocks.
    pub(super) seen: Vec<Vec2>,
    /// Where it is after acting.
    next: Vec<Vec2>,
    /// For each block, one for each of the table's `rows`.
    cooldowns: Vec<Cooldowns>,
    rows: usize,
    count: usize,
    company_blocks: usize,
}

/// Some blocks in a row, to change.
#[derive(Debug)]
pub(super) struct Company<'a> {
    /// The id of its first unit.
    pub(super) first: usize,
    pub(super) blocks: &'a mut [Block],
    pub(super) spans: &'a mut [Spans],
    pub(super) positions: &'a mut [Vec2],
    pub(super) cooldowns: &'a mut [Cooldowns],
    pub(super) rows: usize,
}

impl Company<'_> {
    /// Its `nth` unit.
    #[inline(always)]
    pub(super) fn lane(&mut self, nth: usize) -> Lane<'_> {
        let cooldowns = &mut self.cooldowns[nth / LANES * self.rows..][..self.rows];
        Lane {
            block: &mut self.blocks[nth / LANES],
            cooldowns,
            position: &mut self.positions[nth],
            lane: nth % LANES,
        }
    }
}

impl Troops {
    pub(super) fn new(units: &[Unit], drops: &[Item], stage: &Stage) -> Self {
        let (blocks, rows) = (units.len().div_ceil(LANES), stage.armoury.abilities.len());
        let companies = match rayon::current_num_threads() {
            _ if units.len() < LEAST_SHARED => 1,
            1 => 1,
            threads => (blocks / COMPANY_BLOCKS).clamp(1, COMPANIES_A_THREAD * threads),
        };
        let mut troops = Self {
            blocks: vec![Block::empty(); blocks],
            spans: vec![Spans::EMPTY; blocks],
            seen: vec![GONE; blocks * LANES],
            next: vec![GONE; blocks * LANES],
            cooldowns: vec![Cooldowns([0; LANES]); blocks * rows],
            rows,
            count: units.len(),
            company_blocks: blocks.div_ceil(companies),
        };
        troops.fill(units, drops, stage);
        troops
    }

    /// Replaces the units with as many others.
    pub(super) fn fill(&mut self, units: &[Unit], drops: &[Item], stage: &Stage) {
        self.companies().0.for_each(|mut company| {
            company.spans.fill(Spans::EMPTY);
            for (nth, id) in (company.first..units.len()).take(company.positions.len()).enumerate() {
                let (unit, mut to) = (&units[id], company.lane(nth));
                to.set_body(unit.body);
                to.set_gear(unit.gear());
                (to.block.temperament[to.lane], to.block.is_animal[to.lane]) =
                    (unit.arms.temperament, stage.is_animal(id));
                unit.arms
                    .abilities
                    .iter()
                    .for_each(|held| to.cooldowns[usize::from(held.row)].0[to.lane] = held.cooldown);
                let spans = &mut company.spans[nth / LANES];
                spans.units.cover(unit.body.position);
                spans.drops.cover(drops[id].place(stage.tick));
            }
        });
        self.publish();
    }

    pub(super) fn units(&self) -> Vec<Unit> {
        let unit = |id: usize| {
            let (block, lane) = (&self.blocks[id / LANES], id % LANES);
            let (gear, cooldowns) = (block.gear(lane), &self.cooldowns[id / LANES * self.rows..]);
            let list =
                ability::rows(gear.kit).map(|row| Held::new(row as u8, cooldowns[row].0[lane])).collect();
            Unit {
                body: block.body(lane, self.seen[id]),
                arms: ability::Unit::new(block.temperament[lane], gear.resources, list),
            }
        };
        (0..self.count).into_par_iter().map(unit).collect()
    }

    /// The units in every company but the last.
    pub(super) fn company_size(&self) -> usize {
        self.company_blocks * LANES
    }

    pub(super) fn company_sizes(&self) -> impl Iterator<Item = usize> {
        self.seen.chunks(self.company_size()).map(<[Vec2]>::len)
    }

    /// Every company with the positions that are being written, and [`Self::seen`].
    pub(super) fn companies(&mut self) -> (impl IndexedParallelIterator<Item = Company<'_>>, &[Vec2]) {
        let (blocks, size, rows) = (self.company_blocks, self.company_size(), self.rows);
        let parts = (
            self.blocks.par_chunks_mut(blocks),
            self.spans.par_chunks_mut(blocks),
            self.next.par_chunks_mut(size),
            self.cooldowns.par_chunks_mut(blocks * rows),
        );
        let company = move |(nth, (blocks, spans, positions, cooldowns))| Company {
            first: nth * size,
            blocks,
            spans,
            positions,
            cooldowns,
            rows,
        };
        (parts.into_par_iter().enumerate().map(company), &self.seen)
    }

    /// Unit `id` before it acts.
    #[inline(always)]
    pub(super) fn lane(&mut self, id: usize) -> Lane<'_> {
        let cooldowns = &mut self.cooldowns[id / LANES * self.rows..][..self.rows];
        Lane {
            block: &mut self.blocks[id / LANES],
            cooldowns,
            position: &mut self.seen[id],
            lane: id % LANES,
        }
    }

    /// Makes the positions that were written the ones that are seen.
    pub(super) fn publish(&mut self) {
        mem::swap(&mut self.seen, &mut self.next);
    }
}
