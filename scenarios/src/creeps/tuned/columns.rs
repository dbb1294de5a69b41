//! A zone's creeps as structs for the rules, and as columns for the loops.

use swarmbench_engine::ones;

use super::{block::Block, lanes::LANES};
use crate::creeps::{creep::Creep, storage::Creeps, tile::Tile, zone::Id};

/// The columns are up to date for a creep that is not awake, and the struct for one that is. No creep
/// is awake between two phases.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    structs: Vec<Creep>,
    pub(super) blocks: Vec<Block>,
    /// For each block, the set of the creeps that are awake.
    awake: Vec<u64>,
}

/// The block of a slot, and its lane there.
#[inline(always)]
pub(super) fn place(id: Id) -> (usize, usize) {
    (usize::from(id) / LANES, usize::from(id) % LANES)
}

/// The slots of a set of `lanes` in block `number`, in rising order.
#[inline(always)]
pub(super) fn ids(number: usize, lanes: u64) -> impl Iterator<Item = Id> {
    ones(lanes).map(move |lane| (number * LANES + lane) as Id)
}

impl Columns {
    pub(super) fn new(structs: Vec<Creep>) -> Self {
        let mut blocks = vec![Block::VACANT; structs.len().div_ceil(LANES)];
        for (block, creeps) in blocks.iter_mut().zip(structs.chunks(LANES)) {
            creeps.iter().enumerate().for_each(|(lane, creep)| block.store(lane, creep));
        }
        Self { awake: vec![0; blocks.len()], structs, blocks }
    }

    pub(super) fn into_structs(mut self) -> Vec<Creep> {
        for (block, creeps) in self.blocks.iter().zip(self.structs.chunks_mut(LANES)) {
            creeps.iter_mut().enumerate().for_each(|(lane, creep)| block.update(lane, creep));
        }
        self.structs
    }

    /// Where a creep stood when this phase began.
    #[inline]
    pub(super) fn settled_tile(&self, id: Id) -> Tile {
        let (block, lane) = place(id);
        self.blocks[block].tile[lane]
    }

    /// Puts the creeps that are awake back into the columns.
    pub(super) fn store_awake(&mut self) {
        let blocks = self.blocks.iter_mut().zip(self.structs.chunks(LANES));
        for ((block, creeps), awake) in blocks.zip(&mut self.awake) {
            ones(std::mem::take(awake)).for_each(|lane| block.store(lane, &creeps[lane]));
        }
    }

    #[inline]
    fn is_awake(&self, id: Id) -> bool {
        let (block, lane) = place(id);
        self.awake[block] >> lane & 1 == 1
    }

    /// Brings the struct of a creep that is not awake up to date.
    #[inline]
    pub(super) fn wake(&mut self, id: Id) {
        let (block, lane) = place(id);
        self.awake[block] |= 1 << lane;
        self.blocks[block].update(lane, &mut self.structs[usize::from(id)]);
    }

    /// The creeps that have a process are woken beforehand, so the rules seldom meet another.
    #[cold]
    #[inline(never)]
    fn wake_late(&mut self, id: Id) {
        self.wake(id);
    }
}

impl Creeps for Columns {
    #[inline]
    fn get(&self, id: Id) -> &Creep {
        &self.structs[usize::from(id)]
    }

    #[inline(always)]
    fn get_mut(&mut self, id: Id) -> &mut Creep {
        if !self.is_awake(id) {
            self.wake_late(id);
        }
        &mut self.structs[usize::from(id)]
    }

    #[inline]
    fn tile(&self, id: Id) -> Tile {
        if self.is_awake(id) { self.get(id).tile } else { self.settled_tile(id) }
    }
}
