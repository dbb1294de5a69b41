//! Keeps the ants in order without ever sorting them all.
//!
//! A step takes an ant at most into the next band. So each tick, the ants that crossed the line between two
//! bands swap rows with those that crossed it the other way, as in one round of a quicksort. Where more
//! crossed one way, the bands' shares of the table change.

use std::ops::Range;

use swarmbench_engine::vectorised;

use super::{bands::BandHeight, batches::BATCH, region::Region, selection::Selection};
use crate::ants::table::AntColumnsMut;

/// Puts the ants of `band` and of the band before it on the right sides of the line between the two.
pub(super) fn exchange(region: &mut Region, band: usize, height: BandHeight) {
    if band == 0 {
        return;
    }
    let rows = region.ants_of(band - 1).start..region.ants_of(band).end;
    let last_north = (band * height.rows()) as u16;
    let ants = region.ants.part(rows);
    let north = vectorised(
        #[inline(always)]
        || partition(ants, last_north),
    );
    region.band(band).first_ant = region.band(band - 1).first_ant + north;
}

/// Puts the ants whose `y` is at most `last_north` first, and gives their number.
#[inline(always)]
fn partition(mut ants: AntColumnsMut, last_north: u16) -> usize {
    let count = ants.y.len();
    // Sums of 16 bits fill twice the lanes.
    let mut north = 0;
    for ys in ants.y.chunks(1 << 15) {
        north += usize::from(ys.iter().fold(0_u16, |sum, &y| sum.wrapping_add((y <= last_north).into())));
    }
    let mut southbound = Misplaced { unread: 0..north, found: Selection::new() };
    let mut northbound = Misplaced { unread: north..count, found: Selection::new() };
    loop {
        southbound.find(ants.y, 0, |y| y > last_north);
        northbound.find(ants.y, u16::MAX, |y| y <= last_north);
        let pairs = southbound.found.rows().len().min(northbound.found.rows().len());
        if pairs == 0 {
            return north;
        }
        let mut ants = ants.part(0..count);
        for (&one, &other) in southbound.found.take(pairs).iter().zip(northbound.found.take(pairs)) {
            let ant = ants.get(one as usize);
            ants.set(one as usize, ants.get(other as usize));
            ants.set(other as usize, ant);
        }
    }
}

/// The search for ants that are on the wrong side.
struct Misplaced {
    unread: Range<usize>,
    found: Selection,
}

impl Misplaced {
    /// Reads on while there is room. The last batch is padded with a `y` that is `in_place`.
    #[inline(always)]
    fn find(&mut self, ys: &[u16], in_place: u16, is_misplaced: impl Fn(u16) -> bool + Copy) {
        while self.found.has_room() && !self.unread.is_empty() {
            let unread = &ys[self.unread.clone()];
            let mut padded;
            let batch = match unread.first_chunk() {
                Some(batch) => batch,
                None => {
                    padded = [in_place; BATCH];
                    padded[..unread.len()].copy_from_slice(unread);
                    &padded
                }
            };
            self.found.add(self.unread.start, batch, is_misplaced);
            self.unread.start += BATCH;
        }
    }
}
