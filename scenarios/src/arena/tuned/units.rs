//! All units, in blocks, and the slices of blocks that are one job each.
//!
//! Ids run plot by plot and every unit respawns at home, so neighbours in the world stay near each
//! other in memory. Nothing is ever sorted, and a unit's id is its place.

use std::mem;

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::{Split, prefetch};
use swarmbench_kernels::ability::{self, Held};

use super::{
    block::{Block, Cooldowns, LANES, Lane},
    bounds::Bounds,
    box_tree::BoxTree,
};
use crate::arena::{
    body::GONE,
    context::Context,
    items::Item,
    unit::{Unit, UnitStorage},
};

/// A job has at least 64 blocks: about 30 µs of work, more than waking a worker costs. Under 16,384 units,
/// looking and striking stay on one thread, and sharing only the acting made a tick a tenth slower.
const ACT: Split = Split::at_least(64 * LANES).per_thread(8).shared_from(1 << 14);

/// The most ticks for which a drop that has gone still costs lookers a test: a seventh of its life.
const FORGETTING_TICKS: usize = 128;

#[derive(Debug)]
pub(super) struct Units {
    pub(super) blocks: Vec<Block>,
    /// Around the living units of each block.
    pub(super) boxes: BoxTree,
    /// Where each unit's drop lies, and the boxes around those places. A drop that has gone may linger here.
    pub(super) drop_places: Vec<Vec2>,
    pub(super) drop_boxes: BoxTree,
    /// Where each unit was when the tick began, padded to whole blocks.
    pub(super) seen: Vec<Vec2>,
    /// Where each unit is after acting.
    next: Vec<Vec2>,
    /// For each block, the cooldowns of each of the ability table's `rows`.
    cooldowns: Vec<Cooldowns>,
    rows: usize,
    count: usize,
    slice_blocks: usize,
}

/// The consecutive blocks that one job changes.
#[derive(Debug)]
pub(super) struct JobSlice<'a> {
    /// The id of the first unit.
    pub(super) first: usize,
    pub(super) blocks: &'a mut [Block],
    pub(super) boxes: &'a mut [Bounds],
    pub(super) drop_places: &'a mut [Vec2],
    pub(super) drop_boxes: &'a mut [Bounds],
    pub(super) positions: &'a mut [Vec2],
    pub(super) cooldowns: &'a mut [Cooldowns],
    pub(super) rows: usize,
}

impl JobSlice<'_> {
    /// Notes where the drop of the slice's `nth` unit lies.
    #[inline(always)]
    pub(super) fn note_drop(&mut self, nth: usize, place: Vec2) {
        self.drop_places[nth] = place;
        self.drop_boxes[nth / LANES].cover(place);
    }

    /// Makes a few blocks forget those of the slice's `drops` that have gone. Every slice has its share of
    /// the blocks whose turn it is.
    pub(super) fn forget_drops(&mut self, drops: &[Item], tick: u64) {
        let turn = (tick % FORGETTING_TICKS as u64) as usize;
        let blocks = self.drop_places.chunks_mut(LANES).zip(drops.chunks(LANES)).zip(&mut *self.drop_boxes);
        for ((places, drops), bounds) in
            blocks.skip((turn + self.first / LANES) % FORGETTING_TICKS).step_by(FORGETTING_TICKS)
        {
            places.iter_mut().zip(drops).for_each(|(place, drop)| *place = drop.place(tick));
            *bounds = Bounds::of(places.iter().copied());
        }
    }

    /// The slice's `nth` unit.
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

impl Units {
    pub(super) fn new(by_id: &[Unit], drops: &[Item], context: &Context) -> Self {
        let blocks = by_id.len().div_ceil(LANES);
        let rows = context.ability_table.abilities.len();
        let slices = ACT.count(by_id.len());
        let mut units = Self {
            blocks: vec![Block::empty(); blocks],
            boxes: BoxTree::new(blocks),
            drop_places: vec![GONE; blocks * LANES],
            drop_boxes: BoxTree::new(blocks),
            seen: vec![GONE; blocks * LANES],
            next: vec![GONE; blocks * LANES],
            cooldowns: vec![Cooldowns([0; LANES]); blocks * rows],
            rows,
            count: by_id.len(),
            slice_blocks: blocks.div_ceil(slices),
        };
        units.fill(by_id, drops, context);
        units
    }

    /// Replaces the units with as many others.
    pub(super) fn fill(&mut self, by_id: &[Unit], drops: &[Item], context: &Context) {
        let (slices, _) = self.slices();
        slices.for_each(|mut slice| {
            slice.boxes.fill(Bounds::EMPTY);
            slice.drop_boxes.fill(Bounds::EMPTY);
            for (nth, id) in (slice.first..by_id.len()).take(slice.positions.len()).enumerate() {
                let unit = &by_id[id];
                let mut to = slice.lane(nth);
                to.set_body(unit.body);
                to.set_gear(unit.gear());
                to.block.temperament[to.lane] = unit.ability_state.temperament;
                to.block.team[to.lane] = context.spawn_points[id].team;
                unit.ability_state
                    .abilities
                    .iter()
                    .for_each(|held| to.cooldowns[usize::from(held.row)].0[to.lane] = held.cooldown);
                slice.boxes[nth / LANES].cover(unit.body.position);
                slice.note_drop(nth, drops[id].place(context.tick));
            }
        });
        self.publish();
    }

    pub(super) fn to_structs(&self) -> Vec<Unit> {
        let unit = |id: usize| {
            let block = &self.blocks[id / LANES];
            let lane = id % LANES;
            let gear = block.gear(lane);
            let cooldowns = &self.cooldowns[id / LANES * self.rows..];
            let list =
                ability::rows(gear.kit).map(|row| Held::new(row as u8, cooldowns[row].0[lane])).collect();
            Unit {
                body: block.body(lane, self.seen[id]),
                ability_state: ability::Unit::new(block.temperament[lane], gear.resources, list),
            }
        };
        (0..self.count).into_par_iter().map(unit).collect()
    }

    /// The number of units in every slice but the last.
    pub(super) fn slice_size(&self) -> usize {
        self.slice_blocks * LANES
    }

    pub(super) fn slice_sizes(&self) -> impl Iterator<Item = usize> {
        self.seen.chunks(self.slice_size()).map(<[Vec2]>::len)
    }

    /// Every job's slice, with the positions that are being written, and [`Self::seen`].
    pub(super) fn slices(&mut self) -> (impl IndexedParallelIterator<Item = JobSlice<'_>>, &[Vec2]) {
        let blocks = self.slice_blocks;
        let size = self.slice_size();
        let rows = self.rows;
        let parts = (
            self.blocks.par_chunks_mut(blocks),
            self.boxes.leaves_mut().par_chunks_mut(blocks),
            self.drop_places.par_chunks_mut(size),
            self.drop_boxes.leaves_mut().par_chunks_mut(blocks),
            self.next.par_chunks_mut(size),
            self.cooldowns.par_chunks_mut(blocks * rows),
        );
        let slice = move |(nth, (blocks, boxes, drop_places, drop_boxes, positions, cooldowns))| JobSlice {
            first: nth * size,
            blocks,
            boxes,
            drop_places,
            drop_boxes,
            positions,
            cooldowns,
            rows,
        };
        (parts.into_par_iter().enumerate().map(slice), &self.seen)
    }

    /// Starts loading what unit `id` holds.
    pub(super) fn prefetch_gear(&self, id: usize) {
        let Block { kit, ammunition, mana, stamina, .. } = &self.blocks[id / LANES];
        for column in [kit, ammunition, mana, stamina] {
            prefetch(column, id % LANES);
        }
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
        self.boxes.refit();
        self.drop_boxes.refit();
    }
}
