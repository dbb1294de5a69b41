//! The phase `walk`: for a batch of ants at a time, look, decide, and note the few claims.

use rayon::prelude::*;
use swarmbench_engine::{Phase, prefetch, vectorised};

use super::{Ants, Claims, ColumnsMut, Sight, claims::Bid, decide::decide};
use crate::ants::{Ant, Ground, Mind, Tile, ant::opposite, dice::Roll};

/// The ants in one parallel job.
const JOB_ANTS: usize = 8192;

/// The ants that are looked up before any decides. Their scratch stays in the level 1 cache.
const BATCH: usize = 256;

/// What a batch of ants sees, and what it wants.
struct Batch {
    index: [u32; BATCH],
    chemical: [[u16; BATCH]; 4],
    sees_food: [u16; BATCH],
    roll: [Roll; BATCH],
    may_claim: [u8; BATCH],
}

impl Batch {
    fn new() -> Self {
        Self {
            index: [0; BATCH],
            chemical: [[0; BATCH]; 4],
            sees_food: [0; BATCH],
            roll: [Roll::default(); BATCH],
            may_claim: [0; BATCH],
        }
    }
}

pub(super) fn walk(ants: &mut Ants, ground: &Ground, sight: &Sight, claims: &Claims, phase: Phase) {
    // An ant reads only the ground, which no job changes, and writes only its own row.
    ants.par_chunks_mut(JOB_ANTS).for_each(|(first_row, ants)| {
        phase.job(|| {
            claims.by_thread.with(|bids, arena| {
                let batch = arena.alloc_with(Batch::new);
                vectorised(
                    #[inline(always)]
                    || walk_job(first_row, ants, ground, sight, batch, bids),
                );
            });
        });
    });
}

#[inline(always)]
fn walk_job(
    first_row: usize,
    ants: ColumnsMut,
    ground: &Ground,
    sight: &Sight,
    batch: &mut Batch,
    bids: &mut Vec<Bid>,
) {
    let width = ground.chemical.width();
    for first in (0..ants.id.len()).step_by(BATCH) {
        let rows = first..(first + BATCH).min(ants.id.len());
        let n = rows.len();
        for ((index, &x), &y) in batch.index.iter_mut().zip(&ants.x[rows.clone()]).zip(&ants.y[rows.clone()])
        {
            *index = u32::from(y) * width as u32 + u32::from(x);
        }
        let dice = ground.dice;
        for (roll, &id) in batch.roll.iter_mut().zip(&ants.id[rows.clone()]) {
            *roll = dice.roll(id);
        }
        let cells = ground.chemical.cells();
        for at in 0..n.min(BATCH) {
            let index = batch.index[at] as usize;
            prefetch(cells, index + 16 * width);
            let around = &cells[index - width..=index + width];
            batch.chemical[0][at] = around[0];
            batch.chemical[1][at] = around[width + 1];
            batch.chemical[2][at] = around[2 * width];
            batch.chemical[3][at] = around[width - 1];
            batch.sees_food[at] = (sight.bits[index / 32] >> (index % 32) & 1) as u16;
        }
        step(
            &mut ants.x[rows.clone()],
            &mut ants.y[rows.clone()],
            &ants.home_x[rows.clone()],
            &ants.home_y[rows.clone()],
            &mut ants.mind[rows.clone()],
            ground,
            batch,
        );
        batch.may_claim[n..].fill(0);
        for (group, flags) in batch.may_claim.as_chunks::<8>().0.iter().enumerate() {
            let mut flags = u64::from_le_bytes(*flags);
            while flags != 0 {
                let row = first + group * 8 + flags.trailing_zeros() as usize / 8;
                flags &= flags - 1;
                let mut ant = Ant::from(ants.get(row));
                ant.tile = ant.tile.beside(opposite(ant.mind.heading()));
                let claim = if ant.mind.is_carrying() {
                    ground.claim_storage(&ant)
                } else {
                    ground.claim_crumb(ant.tile)
                };
                bids.extend(claim.map(|claim| Bid { claim, id: ant.id, row: (first_row + row) as u32 }));
            }
        }
    }
}

#[inline(always)]
fn step(
    x: &mut [u16],
    y: &mut [u16],
    home_x: &[u16],
    home_y: &[u16],
    mind: &mut [Mind],
    ground: &Ground,
    batch: &mut Batch,
) {
    let (parameters, surface) = (ground.parameters, ground.layout.surface());
    let n = x.len().min(BATCH);
    let (y, home_x, home_y, mind) = (&mut y[..n], &home_x[..n], &home_y[..n], &mut mind[..n]);
    for at in 0..n {
        let mut ant = Ant {
            id: 0,
            tile: Tile { x: x[at], y: y[at] },
            home: Tile { x: home_x[at], y: home_y[at] },
            mind: mind[at],
        };
        let chemical =
            [batch.chemical[0][at], batch.chemical[1][at], batch.chemical[2][at], batch.chemical[3][at]];
        let (step, may_claim) =
            decide(&ant, chemical, batch.sees_food[at] != 0, batch.roll[at], &parameters, surface);
        ant.take(step, parameters.break_cycles);
        (x[at], y[at], mind[at], batch.may_claim[at]) = (ant.tile.x, ant.tile.y, ant.mind, may_claim.into());
    }
}
