//! One player's part of a tick, in which their processes run and leave intents.

mod fight;
mod raid;
mod roles;
mod table;
mod travel;

pub(super) use self::{
    table::{MOST_WAITED, Process, ProcessTable, base_priority},
    travel::STUCK_TICKS,
};
use super::{
    combat::Effect,
    cpu::PROCESS_COST,
    intents::Intent,
    leg::{Plan, Request},
    room::Room,
    storage::Creeps,
    tile::Tile,
    zone::{Id, Player, Zone},
};

/// A creep's wish to move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) id: Id,
    pub(super) to: Tile,
}

/// What the processes of a zone ask for in a tick, in the order in which they ran.
#[derive(Debug)]
pub(super) struct Intents {
    pub(super) steps: Vec<Step>,
    pub(super) effects: Vec<Effect>,
    /// All intents but steps, attacks and healing.
    pub(super) others: Vec<Intent>,
}

impl Intents {
    /// Lists that are large enough from the start.
    pub(super) fn new(creep_slots: usize) -> Self {
        let most = ProcessTable::most_processes(2 * creep_slots);
        Self {
            steps: Vec::with_capacity(creep_slots),
            effects: Vec::with_capacity(most),
            others: Vec::with_capacity(most),
        }
    }
}

impl<C> Zone<C> {
    /// The CPU that `player` may start processes with in this tick.
    pub(super) fn allowance(&self, player: u8) -> u64 {
        self.players[usize::from(player)].bucket.allowance(self.parameters.cpu_limit)
    }
}

/// What a running process can use. It may change its own player's memory, and the rest only by intents.
pub(super) struct Turn<'a, C> {
    zone: &'a mut Zone<C>,
    planner: &'a mut dyn FnMut(&Zone<C>, Request) -> Plan,
    intents: &'a mut Intents,
    player: u8,
    spent: u64,
    /// The living creeps whose processes have not run.
    unserved: u64,
}

impl<'a, C: Creeps> Turn<'a, C> {
    /// Begins the turn of `player`, who has so many `living` creeps.
    pub(super) fn new(
        zone: &'a mut Zone<C>,
        player: u8,
        living: u64,
        planner: &'a mut dyn FnMut(&Zone<C>, Request) -> Plan,
        intents: &'a mut Intents,
    ) -> Self {
        Self { zone, planner, intents, player, spent: 0, unserved: living }
    }

    pub(super) const fn spent(&self) -> u64 {
        self.spent
    }

    pub(super) const fn creeps(&mut self) -> &mut C {
        &mut self.zone.creeps
    }

    #[inline(always)]
    pub(super) fn run(&mut self, process: Process) {
        self.spent += u64::from(PROCESS_COST);
        match process {
            Process::Creep(id) => {
                self.unserved -= 1;
                self.run_creep(id);
            }
            Process::Raider => self.run_raider(),
            Process::Room(room) => self.run_room(room),
            Process::Tower(room) => self.run_tower(room),
            Process::Spawn(id) => self.run_spawn(id),
        }
    }

    /// Charges the player for the processes that ran, and for those of so many creeps `served_apart`
    /// from [`Self::run`].
    pub(super) fn end(mut self, served_apart: u64) {
        let limit = self.zone.parameters.cpu_limit;
        let spent = self.spent + served_apart * u64::from(PROCESS_COST);
        let charge = self.memory().bucket.settle(limit, spent);
        self.zone.counters.cpu_spent += u64::from(charge);
        self.zone.counters.creeps_starved += self.unserved - served_apart;
    }

    fn memory(&mut self) -> &mut Player {
        &mut self.zone.players[usize::from(self.player)]
    }

    /// Looks `room` up, which gives nothing without vision.
    fn look(&mut self, room: u8) -> Option<&Room> {
        let is_visible = self.zone.look(self.player, room).is_some();
        self.zone.counters.blind_lookups += u64::from(!is_visible);
        is_visible.then(|| self.zone.room(room))
    }
}
