//! The list of the creeps in a room.

use super::{creep::Role, zone::Id};

/// A creep in the list of its room.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) id: Id,
    pub(super) player: u8,
    pub(super) role: Role,
}

/// A room's creeps, in an order that no rule may depend on.
#[derive(Debug)]
pub(super) struct Roster {
    entries: Vec<Entry>,
    /// The entries whose role raids. Most rooms have none, and then nobody need look for foes.
    raiders: u16,
}

impl Roster {
    /// More creeps than gather in the busiest room of a settled world, so that no tick allocates.
    pub(super) const CAPACITY: usize = 256;

    pub(super) fn new() -> Self {
        Self { entries: Vec::with_capacity(Self::CAPACITY), raiders: 0 }
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(super) const fn has_raiders(&self) -> bool {
        self.raiders > 0
    }

    pub(super) fn add(&mut self, entry: Entry) {
        self.raiders += u16::from(entry.role.raids());
        self.entries.push(entry);
    }

    pub(super) fn remove(&mut self, id: Id) -> Entry {
        let place = self.entries.iter().position(|entry| entry.id == id);
        let entry = self.entries.swap_remove(place.expect("a creep is listed in its room"));
        self.raiders -= u16::from(entry.role.raids());
        entry
    }
}

impl Clone for Roster {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        self.entries.iter().for_each(|&entry| copy.add(entry));
        copy
    }
}
