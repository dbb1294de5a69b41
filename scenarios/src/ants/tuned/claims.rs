//! Gathers the claims of all threads, and grants them as if the ants had come in order of id.

use rayon::prelude::*;
use swarmbench_engine::{PerThread, prefetch};

use super::{Sight, walk::SCRATCH_BYTES};
use crate::ants::{Claim, Ground, Mind};

/// Room is kept for one claim from so many ants. A settled world makes one from about a hundred.
const ANTS_PER_CLAIM: usize = 16;

/// How many claims ahead the claimant's mind is fetched.
const AHEAD: usize = 16;

/// A claim, with the ant that made it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bid {
    pub(super) claim: Claim,
    pub(super) id: u32,
    pub(super) row: u32,
}

#[derive(Debug)]
pub(super) struct Claims {
    /// Each thread's bids, with the arena that it walks in.
    pub(super) by_thread: PerThread<Vec<Bid>>,
    all: Vec<Bid>,
}

impl Claims {
    pub(super) fn new(ants: usize) -> Self {
        let room = ants.min(256) + ants / ANTS_PER_CLAIM;
        Self {
            by_thread: PerThread::with_arena_bytes(SCRATCH_BYTES, || Vec::with_capacity(room)),
            all: Vec::with_capacity(room),
        }
    }

    pub(super) fn grant(&mut self, minds: &mut [Mind], ground: &mut Ground, sight: &mut Sight) {
        self.all.clear();
        self.by_thread.iter_mut().for_each(|bids| self.all.append(bids));
        // Claims on different tiles never meet, so ids need to be in order only within each tile.
        // No two bids have one id, so which thread found which cannot show.
        self.all.par_sort_unstable_by_key(|bid| u64::from(bid.claim.0) << 32 | u64::from(bid.id));
        for (place, bid) in self.all.iter().enumerate() {
            if let Some(later) = self.all.get(place + AHEAD) {
                prefetch(minds, later.row as usize);
                prefetch(ground.food.cells(), later.claim.crumb().unwrap_or(0));
            }
            ground.grant(bid.claim, &mut minds[bid.row as usize]);
            if let Some(index) = bid.claim.crumb().filter(|&index| ground.food.cells()[index] == 0) {
                sight.note_emptied(ground, index);
            }
        }
    }
}
