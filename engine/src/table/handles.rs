//! Names for agents that outlast their rows.

use std::{
    num::NonZeroU32,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::{JOB_ROWS, column::Column};

/// Names one agent of one [`Table`](crate::Table) for as long as it lives, and no agent after that.
///
/// It takes 8 bytes, in an `Option` too. A clone of the table honours the same handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    slot: u32,
    generation: NonZeroU32,
}

/// The row of a slot that names no agent.
const VACANT: u32 = u32::MAX;

#[derive(Debug)]
struct Slot {
    /// Atomic only so that a reordering can write the slots in parallel.
    row: AtomicU32,
    generation: NonZeroU32,
}

impl Clone for Slot {
    fn clone(&self) -> Self {
        Self { row: self.row.load(Relaxed).into(), generation: self.generation }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Handles {
    /// The slot of each row.
    pub(super) of_rows: Column<u32>,
    slots: Vec<Slot>,
    vacant: Vec<u32>,
}

impl Handles {
    pub(super) fn reserve(&mut self, rows: usize) {
        self.of_rows.values.reserve(rows);
        self.slots.reserve(rows.saturating_sub(self.vacant.len()));
    }

    /// Names a new last row.
    pub(super) fn push(&mut self) {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(Slot { row: VACANT.into(), generation: NonZeroU32::MIN });
            (self.slots.len() - 1) as u32
        });
        *self.slots[slot as usize].row.get_mut() = self.of_rows.values.len() as u32;
        self.of_rows.values.push(slot);
    }

    #[inline]
    pub(super) fn handle(&self, row: usize) -> Handle {
        let slot = self.of_rows.values[row];
        Handle { slot, generation: self.slots[slot as usize].generation }
    }

    #[inline]
    pub(super) fn row(&self, handle: Handle) -> Option<usize> {
        let slot =
            self.slots.get(handle.slot as usize).filter(|slot| slot.generation == handle.generation)?;
        Some(slot.row.load(Relaxed)).filter(|&row| row != VACANT).map(|row| row as usize)
    }

    pub(super) fn is_released(&self, row: usize) -> bool {
        self.slots[self.of_rows.values[row] as usize].row.load(Relaxed) == VACANT
    }

    /// Ends the handle of `row`. A slot that has used up its generations is never used again.
    pub(super) fn release(&mut self, row: usize) {
        let number = self.of_rows.values[row];
        let slot = &mut self.slots[number as usize];
        *slot.row.get_mut() = VACANT;
        if let Some(next) = slot.generation.checked_add(1) {
            slot.generation = next;
            self.vacant.push(number);
        }
    }

    /// Tells each slot where its row now is. No two rows have one slot, so no write meets another.
    pub(super) fn follow_rows(&mut self) {
        let rows = self.of_rows.values.par_iter().enumerate().with_min_len(JOB_ROWS);
        rows.for_each(|(row, &slot)| self.slots[slot as usize].row.store(row as u32, Relaxed));
    }
}
