//! The second step of a counting sort by slot: sort one band, within one core's cache.

use glam::Vec2;

use super::{
    bands::Bands,
    counting::{counts_to_starts, first_items, resize_exactly, take_place},
    scratch::Capacity,
};
use crate::spatial::point::Point;

/// One band, and the order of its points by slot.
#[derive(Debug, Default)]
pub(crate) struct Sorter {
    points: Vec<Point>,
    slots: Vec<u32>,
    order: Vec<u32>,
}

/// A band's points in the order of their ids, and what a [`Sorter`] found about them.
pub(crate) struct Sorted<'a> {
    pub(crate) points: &'a [Point],
    /// Each point's slot, counted from the band's first.
    pub(crate) slots: &'a [u32],
    /// Indices of `points` by slot. Writes that jump about stall on a miss in L1 and reads do not, so
    /// it is faster to scatter these and fetch the points than to scatter the points.
    pub(crate) order: &'a [u32],
}

impl Capacity for Sorter {
    fn capacity(&self) -> usize {
        self.order.len()
    }

    /// It leaves room for the band to grow by a half.
    fn reserve(&mut self, points: usize) {
        if self.order.len() < points {
            let ample = points + points / 2;
            self.points.reserve_exact(ample.saturating_sub(self.points.len()));
            resize_exactly(&mut self.slots, ample);
            resize_exactly(&mut self.order, ample);
        }
    }
}

impl Sorter {
    /// Sorts `band`, and writes to `ends` where each of its slots ends in the order.
    #[inline(always)]
    pub(crate) fn sort(
        &mut self,
        bands: &Bands,
        band: usize,
        slot_of: impl Fn(Vec2) -> u32,
        ends: &mut [u32],
    ) -> Sorted<'_> {
        self.points.clear();
        bands.pieces(band).for_each(|piece| self.points.extend_from_slice(&bands.points[piece]));
        let points = &self.points[..];
        let slots = first_items(&mut self.slots, points.len());
        let order = first_items(&mut self.order, points.len());
        let mask = bands.band_slots() as u32 - 1;
        for (slot, point) in slots.iter_mut().zip(points) {
            *slot = slot_of(point.position) & mask;
        }
        ends.fill(0);
        slots.iter().for_each(|&slot| ends[slot as usize] += 1);
        counts_to_starts(ends, 0);
        for (index, &slot) in slots.iter().enumerate() {
            order[take_place(&mut ends[slot as usize])] = index as u32;
        }
        Sorted { points, slots, order }
    }
}

impl Sorted<'_> {
    /// The points by slot.
    #[inline(always)]
    pub(crate) fn in_order(&self) -> impl Iterator<Item = Point> {
        self.order.iter().map(|&index| self.points[index as usize])
    }
}
