//! The ants of a band leave their output. A capped sum is the same in any order.

use swarmbench_engine::vectorised;

use super::{
    batches::{BATCH, batches},
    read_ahead::{ANTS_PER_FETCH, ReadAhead},
    region::Region,
};
use crate::ants::{ground::Ground, parameters::Parameters};

pub(super) fn deposit(region: &mut Region, band: usize, ground: &Ground, read_ahead: &mut ReadAhead) {
    vectorised(
        #[inline(always)]
        || {
            let parameters = ground.parameters;
            let width = ground.layout.width() as u32;
            let first_tile = region.first_tile() as u32;
            let mut tiles = [0; BATCH];
            let mut outputs = [0; BATCH];
            for rows in batches(region.ants_of(band)) {
                let ants = region.ants.part(rows);
                for ((tile, &x), &y) in tiles.iter_mut().zip(&*ants.x).zip(&*ants.y) {
                    *tile = u32::from(y) * width + u32::from(x) - first_tile;
                }
                for (output, &mind) in outputs.iter_mut().zip(&*ants.mind) {
                    *output = parameters.output(mind);
                }
                let count = ants.mind.len();
                add(region.chemical, &tiles[..count], &outputs[..count], parameters, read_ahead);
            }
        },
    );
}

/// Not inlined, so that its pointers stay in registers.
#[inline(never)]
fn add(
    chemical: &mut [u16],
    tiles: &[u32],
    outputs: &[u16],
    parameters: Parameters,
    read_ahead: &mut ReadAhead,
) {
    let mut ahead = *read_ahead;
    let add_each = |chemical: &mut [u16], tiles: &[u32], outputs: &[u16]| {
        for (&tile, &output) in tiles.iter().zip(outputs) {
            let cell = &mut chemical[tile as usize];
            *cell = parameters.with_deposit(*cell, output);
        }
    };
    let (tiles, last_tiles) = tiles.as_chunks::<ANTS_PER_FETCH>();
    let (outputs, last_outputs) = outputs.as_chunks::<ANTS_PER_FETCH>();
    for (tiles, outputs) in tiles.iter().zip(outputs) {
        ahead.fetch(chemical);
        add_each(chemical, tiles, outputs);
    }
    add_each(chemical, last_tiles, last_outputs);
    *read_ahead = ahead;
}
