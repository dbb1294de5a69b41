//! Columns and bit masks: each condition becomes a mask of abilities, and the choice is bit logic.
//!
//! Nothing branches on a unit, so a vector of units is decided at once. "The first row wins" is
//! the lowest set bit.

use std::ops::BitOrAssign;

use rayon::prelude::*;
use swarmbench_engine::{Split, job, prefetch, vectorised};

use super::{Columns, Mask, Thresholds, thresholds::Threshold};

/// The fewest units worth a job: about 30 µs of work.
const SPLIT: Split = Split::at_least(1 << 15);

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
    let length = SPLIT.length(main.len()).next_multiple_of(LANES);
    let jobs = main.par_chunks_mut(length).zip(fire.par_chunks_mut(length));
    jobs.enumerate().for_each(|(index, (main, fire))| {
        job(|| {
            vectorised(
                #[inline(always)]
                || {
                    decide_all(table, part(units, index * length, main.len()), main, fire, fetch);
                },
            );
        });
    });
}

/// As [`tuned`](super::tuned), on this thread and inlined, for a job that is already
/// [`vectorised`]. It is fastest on a multiple of 64 units.
#[inline(always)]
pub fn decide_columns(table: &Thresholds, units: Columns, main: &mut [i8], fire: &mut [Mask]) {
    assert_one_length(units, main, fire);
    decide_all(table, units, main, fire, |_, _| ());
}

/// Calls `fetch` with the first of some units that it will soon come to.
#[inline(always)]
fn decide_all(
    table: &Thresholds,
    units: Columns,
    main: &mut [i8],
    fire: &mut [Mask],
    fetch: impl Fn(Columns, usize),
) {
    let (mains, last_mains) = main.as_chunks_mut();
    let (fires, last_fires) = fire.as_chunks_mut();
    for (batch, (main, fire)) in mains.iter_mut().zip(fires).enumerate() {
        fetch(units, batch * LANES + UNITS_AHEAD);
        decide_lanes(table, part(units, batch * LANES, LANES), main, fire);
    }
    if !last_mains.is_empty() {
        decide_few(table, part(units, mains.len() * LANES, last_mains.len()), last_mains, last_fires);
    }
}

/// Decides for fewer than [`LANES`] units, by padding them.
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
    let mut mains = [0; LANES];
    let mut fires = [0; LANES];
    decide_lanes(table, units, &mut mains, &mut fires);
    main.copy_from_slice(&mains[..main.len()]);
    fire.copy_from_slice(&fires[..fire.len()]);
}

#[inline(always)]
fn decide_lanes(table: &Thresholds, units: Columns, mains: &mut [i8; LANES], fires: &mut [Mask; LANES]) {
    // Masks that come from floats are as wide as those, and are narrowed once rather than for each threshold.
    let [mut too_near, mut too_far, mut turned_away] = [[0_u32; LANES]; 3];
    mark(&mut too_near, units.distance, &table.min_range, |distance, least| distance < least);
    mark(&mut too_far, units.distance, &table.max_range, |distance, most| distance > most);
    mark(&mut turned_away, units.facing, &table.min_facing, |facing, least| facing < least);
    let [too_near, too_far, turned_away] = [narrowed(&too_near), narrowed(&too_far), narrowed(&turned_away)];
    let mut aimless = [0; LANES];
    for (mask, &distance) in aimless.iter_mut().zip(units.distance) {
        *mask = only_if(distance < 0.0, Mask::MAX);
    }
    let mut unpaid: [Mask; LANES] = [0; LANES];
    mark(&mut unpaid, units.ammunition, &table.ammunition, |held, cost| held < cost);
    mark(&mut unpaid, units.mana, &table.mana, |held, cost| held < cost);
    mark(&mut unpaid, units.stamina, &table.stamina, |held, cost| held < cost);

    let mut main_bits = [0; LANES];
    let &Thresholds { melee, ranged, charges, all, .. } = table;
    // The compiler sizes its vectors by the widest value in a loop, so no float may enter this one.
    for lane in 0..LANES {
        let held = units.equipment[lane] & all & !aimless[lane];
        let loaded = held & !unpaid[lane];
        let temperament = units.temperament[lane];
        let melee = held & melee;
        let ranged = loaded & ranged;
        let shoots = (temperament.prefers_range() & (ranged != 0)) | (melee == 0);
        let main = first(if shoots { ranged } else { melee });

        let out_of_range = too_near[lane] | too_far[lane];
        let needless = only_if(main & !too_far[lane] != 0, charges);
        let usable = loaded & !(units.cooling[lane] | out_of_range | turned_away[lane] | needless);
        let other = first(usable & !only_if(main & melee & !out_of_range != 0, ranged));
        let one = if usable & main != 0 { main } else { other };
        fires[lane] = if temperament.is_elite() { usable } else { one };
        main_bits[lane] = main;
    }
    mains.iter_mut().zip(main_bits).for_each(|(row, bit)| *row = row_of(bit));
}

/// Adds to each unit's mask the abilities whose threshold its value `fails`.
#[inline(always)]
fn mark<T: Copy, M: From<Mask> + BitOrAssign>(
    masks: &mut [M; LANES],
    values: &[T],
    steps: &[Threshold<T>],
    fails: impl Fn(T, T) -> bool,
) {
    for &Threshold { value: threshold, abilities } in steps {
        for (mask, &value) in masks.iter_mut().zip(&values[..LANES]) {
            *mask |= if fails(value, threshold) { M::from(abilities) } else { M::from(0) };
        }
    }
}

#[inline(always)]
fn narrowed(masks: &[u32; LANES]) -> [Mask; LANES] {
    let mut narrow = [0; LANES];
    narrow.iter_mut().zip(masks).for_each(|(narrow, &wide)| *narrow = wide as Mask);
    narrow
}

#[inline(always)]
fn only_if(condition: bool, mask: Mask) -> Mask {
    if condition { mask } else { 0 }
}

#[inline(always)]
fn first(mask: Mask) -> Mask {
    mask & mask.wrapping_neg()
}

/// The row of a mask's one bit, or −1. Vector units count ones sooner than trailing zeros.
#[inline(always)]
fn row_of(bit: Mask) -> i8 {
    // The row is the number of ones below the bit: 16 if there is no bit.
    let below = bit.wrapping_sub(1).count_ones() as Mask;
    (below | only_if(bit == 0, Mask::MAX)) as i8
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
    assert!(wide.into_iter().chain(narrow).all(|length| length == main.len()), "all columns have one length");
}
