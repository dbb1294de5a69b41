//! The phase `walk`: for a batch of ants at a time, look, step, and note the few claims.

use std::ops::Range;

use rayon::prelude::*;
use swarmbench_engine::{Phase, vectorised};

use super::{
    Ants, Claims, ColumnsMut, Sight,
    batches::{self, BATCH},
    claims::Bid,
    decide::decide,
    look::Views,
};
use crate::ants::{Ant, Ground, Mind, Tile, ant::opposite, dice::Roll};

/// The least job is worth waking a worker for. The greatest makes its first batch, which nothing
/// has fetched ahead, under 1% of it.
const JOB_ANTS: Range<usize> = 16 * BATCH..128 * BATCH;

/// More jobs than threads let a thread that finishes early take work from one that was held up.
const JOBS_PER_THREAD: usize = 4;

pub(super) const SCRATCH_BYTES: usize = size_of::<Scratch>();

struct Scratch {
    views: Views,
    rolls: [Roll; BATCH],
    /// 1 for an ant that may have something to claim.
    may_claim: [u8; BATCH],
}

pub(super) fn walk(ants: &mut Ants, ground: &Ground, sight: &Sight, claims: &Claims, phase: Phase) {
    let even_share = ants.len() / (JOBS_PER_THREAD * rayon::current_num_threads());
    let job_ants = even_share.next_multiple_of(BATCH).clamp(JOB_ANTS.start, JOB_ANTS.end);
    // An ant reads only the ground, which no job changes, and writes only its own row.
    ants.par_chunks_mut(job_ants).for_each(|(first_row, ants)| {
        let job = Job { first_row, ants, ground, sight };
        phase.job(|| {
            claims.by_thread.with(|bids, arena| {
                let scratch = arena.alloc_with(Scratch::new);
                vectorised(
                    #[inline(always)]
                    || job.run(scratch, bids),
                );
            });
        });
    });
}

struct Job<'a> {
    first_row: usize,
    ants: ColumnsMut<'a>,
    ground: &'a Ground,
    sight: &'a Sight,
}

impl Job<'_> {
    #[inline(always)]
    fn run(mut self, scratch: &mut Scratch, bids: &mut Vec<Bid>) {
        let (count, width, dice) =
            (self.ants.id.len(), self.ground.chemical.width() as u32, self.ground.dice);
        scratch.views.advance(&self.ants, batches::at(0, count), width);
        for (rows, next) in batches::with_next(0..count) {
            scratch.views.advance(&self.ants, next, width);
            scratch.views.look(self.ground, self.sight, rows.len());
            // A loop of its own, because one 32-bit value would halve the lanes of the next.
            for (roll, &id) in scratch.rolls.iter_mut().zip(&self.ants.id[rows.clone()]) {
                *roll = dice.roll(id);
            }
            let ColumnsMut { x, y, home_x, home_y, mind, .. } = &mut self.ants;
            let home = [&home_x[rows.clone()], &home_y[rows.clone()]];
            scratch.step(
                &mut x[rows.clone()],
                &mut y[rows.clone()],
                home,
                &mut mind[rows.clone()],
                self.ground,
            );
            self.note_claims(rows, &mut scratch.may_claim, bids);
        }
    }

    /// About one ant in a hundred has a claim, so flags are tested eight at a time.
    #[inline(always)]
    fn note_claims(&self, rows: Range<usize>, may_claim: &mut [u8; BATCH], bids: &mut Vec<Bid>) {
        may_claim[rows.len()..].fill(0);
        for (first, flags) in (rows.start..).step_by(64).zip(may_claim.as_chunks::<64>().0) {
            // The product moves the lowest bit of each byte into the top byte.
            let bits = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            let mut flagged = flags.as_chunks().0.iter().rev().fold(0, |word, flags| word << 8 | bits(flags));
            while flagged != 0 {
                bids.extend(self.bid(first + flagged.trailing_zeros() as usize));
                flagged &= flagged - 1;
            }
        }
    }

    /// The claim that the ant at `row` made before its step, by the reference's own rule.
    #[inline(always)]
    fn bid(&self, row: usize) -> Option<Bid> {
        let mut ant = Ant::from(self.ants.get(row));
        ant.tile = ant.tile.beside(opposite(ant.mind.heading()));
        let claim = match ant.mind.is_carrying() {
            true => self.ground.claim_storage(&ant),
            false => self.ground.claim_crumb(ant.tile),
        };
        Some(Bid { claim: claim?, id: ant.id, row: (self.first_row + row) as u32 })
    }
}

impl Scratch {
    fn new() -> Self {
        Self { views: Views::new(), rolls: [Roll::default(); BATCH], may_claim: [0; BATCH] }
    }

    /// The columns that change are arguments of their own, which tells the compiler that they do
    /// not overlap.
    #[inline(always)]
    fn step(&mut self, x: &mut [u16], y: &mut [u16], home: [&[u16]; 2], mind: &mut [Mind], ground: &Ground) {
        let (parameters, surface, count) = (ground.parameters, ground.layout.surface(), x.len().min(BATCH));
        let (y, home_x, home_y, mind) =
            (&mut y[..count], &home[0][..count], &home[1][..count], &mut mind[..count]);
        let Views { chemical: [north, east, south, west], sees_food, .. } = &self.views;
        for at in 0..count {
            let (tile, home) = (Tile { x: x[at], y: y[at] }, Tile { x: home_x[at], y: home_y[at] });
            let mut ant = Ant { id: 0, tile, home, mind: mind[at] };
            let chemical = [north[at], east[at], south[at], west[at]];
            let (step, may_claim) =
                decide(&ant, chemical, sees_food[at] != 0, self.rolls[at], &parameters, surface);
            ant.take(step, parameters.break_cycles);
            (x[at], y[at], mind[at], self.may_claim[at]) =
                (ant.tile.x, ant.tile.y, ant.mind, may_claim.into());
        }
    }
}
