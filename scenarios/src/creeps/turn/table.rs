//! A player's processes and their priorities, as the `schedule` kernel takes them.

use swarmbench_kernels::schedule::{NONE, Table};

use crate::{
    creeps::{
        cpu::PROCESS_COST,
        creep::Role,
        storage::Creeps,
        tile::MAX_ROOMS,
        zone::{Id, Player, Zone},
    },
    inputs::processes::Processes,
};

/// A creep gains a point of priority for each tick that it has waited, up to this many, so that starved
/// creeps take turns. Even then it stays below the rooms.
pub(in crate::creeps) const MOST_WAITED: u8 = 100;

/// The priorities of the processes that are not creeps. The higher runs first.
const TOWER_PRIORITY: u8 = 230;
const ROOM_PRIORITY: u8 = 220;
const RAIDER_PRIORITY: u8 = 210;
const SPAWN_PRIORITY: u8 = 200;

/// The priority of a creep that ran in the last tick.
pub(in crate::creeps) const fn base_priority(role: Role) -> u8 {
    match role {
        Role::Hauler => 10,
        Role::Scout => 30,
        Role::Claimer | Role::Envoy => 50,
        Role::Guard | Role::Brawler | Role::Ranger | Role::Healer | Role::Breaker => 90,
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::creeps) enum Process {
    Creep(Id),
    /// Looks for a room to raid.
    Raider,
    /// Calls on safe mode, and adds the room's tower and spawn processes where they are needed.
    Room(u8),
    Tower(u8),
    Spawn(Id),
}

/// The processes of one player at a time. It is large enough from the start.
#[derive(Debug)]
pub(in crate::creeps) struct ProcessTable {
    listed: Vec<Process>,
    processes: Processes,
    order: Vec<i32>,
}

impl ProcessTable {
    /// The most processes of a player, in a zone of so many `creep_slots`.
    pub(in crate::creeps) const fn most_processes(creep_slots: usize) -> usize {
        creep_slots + 2 * MAX_ROOMS + 1
    }

    pub(in crate::creeps) fn new(creep_slots: usize) -> Self {
        let most = Self::most_processes(creep_slots);
        let processes =
            Processes::new(Vec::with_capacity(most), Vec::with_capacity(most), Vec::with_capacity(most));
        Self { listed: Vec::with_capacity(most), processes, order: Vec::with_capacity(most) }
    }

    #[inline(always)]
    fn add(&mut self, process: Process, priority: u8, parent: i32) {
        self.listed.push(process);
        self.processes.priority.push(priority.into());
        self.processes.parent.push(parent);
    }

    /// Lists the processes of the rooms of `player` and of these `creep_slots`, which must be in rising
    /// order, and counts the living creeps.
    pub(in crate::creeps) fn list<C: Creeps>(
        &mut self,
        zone: &mut Zone<C>,
        player: u8,
        creep_slots: impl Iterator<Item = Id>,
    ) -> u64 {
        self.listed.clear();
        self.processes.priority.clear();
        self.processes.parent.clear();
        let Player { owned, raids_from, .. } = zone.players[usize::from(player)];
        let rooms = || std::iter::successors(Some(owned), |rest| Some(rest & rest.wrapping_sub(1)));
        let rooms = || rooms().take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as u8);
        rooms().for_each(|room| self.add(Process::Room(room), ROOM_PRIORITY, NONE));
        for (row, room) in (0..).zip(rooms()) {
            if zone.room(room).is_base && zone.threats(player, room).next().is_some() {
                self.add(Process::Tower(room), TOWER_PRIORITY, row);
            }
        }
        if raids_from.is_some() {
            self.add(Process::Raider, RAIDER_PRIORITY, NONE);
        }
        let mut living = 0;
        for id in creep_slots {
            let creep = zone.creeps.get_mut(id);
            if creep.is_alive() {
                self.add(Process::Creep(id), base_priority(creep.role) + creep.waited, NONE);
                creep.waited = MOST_WAITED.min(creep.waited + 1);
                living += 1;
            } else if creep.until <= zone.now
                && let Some(base) = creep.base.filter(|&base| owned >> base & 1 == 1)
            {
                self.add(Process::Spawn(id), SPAWN_PRIORITY, (owned & ((1 << base) - 1)).count_ones() as i32);
            }
        }
        self.processes.cost.resize(self.listed.len(), PROCESS_COST);
        living
    }

    /// The processes with their priorities, in the order that `schedule`, a variant of the kernel, gives.
    pub(in crate::creeps) fn ordered(
        &mut self,
        schedule: impl FnOnce(Table, &mut [i32]),
    ) -> impl Iterator<Item = (Process, u8)> {
        self.order.resize(self.listed.len(), NONE);
        if !self.listed.is_empty() {
            schedule(self.processes.table(), &mut self.order);
        }
        let rows = self.order.iter().map_while(|&row| usize::try_from(row).ok());
        rows.map(|row| (self.listed[row], self.processes.priority[row] as u8))
    }
}
