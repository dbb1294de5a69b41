//! Columns and bit masks: each condition becomes a mask of abilities, and the choice is bit logic.
//!
//! Nothing branches on a unit, so a vector of units is decided at once. "The first row wins" is
//! the lowest set bit.

use rayon::prelude::*;
use swarmbench_engine::{prefetch, vectorised};

use super::{Columns, Mask, Thresholds};
use crate::jobs;

/// The fewest units worth a job: about 30 µs of work.
const JOB_UNITS: usize = 1 << 15;

/// The units that are decided together. One mask of each fills two AVX-512 registers.
const LANES: usize = 64;

/// How far ahead the columns are fetched, in units. The hardware's prefetcher stops at each page.
const UNITS_AHEAD: usize = 512;

/// Writes each unit's [`main`](super::Decision::main) and [`fire`](super::Decision::fire).
///
/// # Panics
///
/// If the lengths differ.
pub fn masks(table: &Thresholds, units: Columns, main: &mut [i8], fire: &mut [Mask]) {
    assert_one_length(units, main, fire);
    let job = jobs::length(main.len(), 1, JOB_UNITS).next_multiple_of(LANES);
    main.par_chunks_mut(job).zip(fire.par_chunks_mut(job)).enumerate().for_each(|(index, (main, fire))| {
        vectorised(
            #[inline(always)]
            || {
                let batches = main.chunks_mut(LANES).zip(fire.chunks_mut(LANES));
                for (first, (main, fire)) in (index * job..).step_by(LANES).zip(batches) {
                    fetch(units, first + UNITS_AHEAD);
                    decide_columns(table, part(units, first, main.len()), main, fire);
                }
            },
        );
    });
}

/// As [`tuned`](super::tuned), on this thread and inlined, for a job that is already
/// [`vectorised`]. It is fastest on a multiple of 64 units.
#[inline(always)]
pub fn decide_columns(table: &Thresholds, units: Columns, main: &mut [i8], fire: &mut [Mask]) {
    assert_one_length(units, main, fire);
    let ((mains, last_mains), (fires, last_fires)) = (main.as_chunks_mut(), fire.as_chunks_mut());
    for (batch, (main, fire)) in mains.iter_mut().zip(fires).enumerate() {
        decide_lanes(table, part(units, batch * LANES, LANES), main, fire);
    }
    if !last_mains.is_empty() {
        decide_few(table, part(units, mains.len() * LANES, last_mains.len()), last_mains, last_fires);
    }
}

/// Fewer than [`LANES`] units, padded.
#[inline(always)]
fn decide_few(table: &Thresholds, units: Columns, main: &mut [i8], fire: &mut [Mask]) {
    #[inline(always)]
    fn padded<T: Copy + Default>(column: &[T]) -> [T; LANES] {
        let mut lanes = [T::default(); LANES];
        lanes[..column.len()].copy_from_slice(column);
        lanes
    }
    let units = Columns {
        distance: &padded(units.distance),
        facing: &padded(units.facing),
        temperament: &padded(units.temperament),
        equipment: &padded(units.equipment),
        cooling: &padded(units.cooling),
        ammunition: &padded(units.ammunition),
        mana: &padded(units.mana),
        stamina: &padded(units.stamina),
    };
    let (mut mains, mut fires) = ([0; LANES], [0; LANES]);
    decide_lanes(table, units, &mut mains, &mut fires);
    main.copy_from_slice(&mains[..main.len()]);
    fire.copy_from_slice(&fires[..fire.len()]);
}

#[inline(always)]
fn decide_lanes(table: &Thresholds, units: Columns, mains: &mut [i8; LANES], fires: &mut [Mask; LANES]) {
    let [mut too_near, mut too_far, mut turned_away, mut unpaid] = [[0; LANES]; 4];
    mark(&mut too_near, units.distance, &table.min_range, |distance, least| distance < least);
    mark(&mut too_far, units.distance, &table.max_range, |distance, most| distance > most);
    mark(&mut turned_away, units.facing, &table.min_facing, |facing, least| facing < least);
    mark(&mut unpaid, units.ammunition, &table.ammunition, |held, cost| held < cost);
    mark(&mut unpaid, units.mana, &table.mana, |held, cost| held < cost);
    mark(&mut unpaid, units.stamina, &table.stamina, |held, cost| held < cost);

    let &Thresholds { melee, ranged, charges, all, .. } = table;
    for lane in 0..LANES {
        let held = units.equipment[lane] & only_if(units.distance[lane] >= 0.0, all);
        let (loaded, temperament) = (held & !unpaid[lane], units.temperament[lane]);
        let (melee, ranged) = (held & melee, loaded & ranged);
        let shoots = (temperament.prefers_range() & (ranged != 0)) | (melee == 0);
        let main = first(if shoots { ranged } else { melee });

        let out_of_range = too_near[lane] | too_far[lane];
        let needless = only_if(main & !too_far[lane] != 0, charges);
        let usable = loaded & !(units.cooling[lane] | out_of_range | turned_away[lane] | needless);
        let other = first(usable & !only_if(main & melee & !out_of_range != 0, ranged));
        let one = if usable & main != 0 { main } else { other };
        fires[lane] = if temperament.is_elite() { usable } else { one };
        mains[lane] = row_of(main);
    }
}

/// Adds to each unit's mask the abilities whose threshold its value `fails`.
#[inline(always)]
fn mark<T: Copy>(masks: &mut [Mask; LANES], values: &[T], steps: &[(T, Mask)], fails: impl Fn(T, T) -> bool) {
    for &(threshold, abilities) in steps {
        for (mask, &value) in masks.iter_mut().zip(&values[..LANES]) {
            *mask |= only_if(fails(value, threshold), abilities);
        }
    }
}

#[inline(always)]
fn only_if(condition: bool, mask: Mask) -> Mask {
    if condition { mask } else { 0 }
}

#[inline(always)]
fn first(mask: Mask) -> Mask {
    mask & mask.wrapping_neg()
}

/// The row of a mask's one bit, or −1. Most vector units cannot count trailing zeros.
#[inline(always)]
fn row_of(bit: Mask) -> i8 {
    let digit = |rows: Mask, value| only_if(bit & rows != 0, value);
    (digit(0xaaaa, 1) | digit(0xcccc, 2) | digit(0xf0f0, 4) | digit(0xff00, 8) | only_if(bit == 0, 0xff))
        as i8
}

#[inline(always)]
fn part(units: Columns, first: usize, count: usize) -> Columns {
    Columns {
        distance: &units.distance[first..][..count],
        facing: &units.facing[first..][..count],
        temperament: &units.temperament[first..][..count],
        equipment: &units.equipment[first..][..count],
        cooling: &units.cooling[first..][..count],
        ammunition: &units.ammunition[first..][..count],
        mana: &units.mana[first..][..count],
        stamina: &units.stamina[first..][..count],
    }
}

/// Starts loading [`LANES`] units from `first` on.
#[inline(always)]
fn fetch(units: Columns, first: usize) {
    #[inline(always)]
    fn lines<T>(column: &[T], first: usize) {
        (0..LANES).step_by(64 / size_of::<T>()).for_each(|lane| prefetch(column, first + lane));
    }
    lines(units.distance, first);
    lines(units.facing, first);
    lines(units.temperament, first);
    for column in [units.equipment, units.cooling, units.ammunition, units.mana, units.stamina] {
        lines(column, first);
    }
}

#[inline(always)]
fn assert_one_length(units: Columns, main: &[i8], fire: &[Mask]) {
    let Columns { distance, facing, temperament, equipment, cooling, ammunition, mana, stamina } = units;
    let wide = [distance.len(), facing.len(), temperament.len()];
    let narrow = [equipment, cooling, ammunition, mana, stamina, fire].map(<[u16]>::len);
    assert!(wide == [main.len(); 3] && narrow == [main.len(); 6], "all columns have one length");
}
