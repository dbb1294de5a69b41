//! One player's part of a tick: list the processes, and run them until the allowance is spent.

mod fight;
mod raid;
mod roles;
mod travel;

use swarmbench_kernels::schedule::{NONE, Table};

use super::{
    Processes,
    combat::Effect,
    cpu::PROCESS_COST,
    creep::Role,
    deeds::Deed,
    planner::Planner,
    room::Room,
    tile::{MAX_ROOMS, Tile},
    zone::{Id, Player, Zone},
};

/// A creep gains a point for each tick that it has waited, so that the starved take turns. Even then
/// it stays below the rooms.
const MOST_WAITED: u8 = 100;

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
    pub(super) deeds: Vec<Deed>,
}

#[derive(Clone, Copy, Debug)]
enum Job {
    Creep(Id),
    /// Looks for a room to raid.
    Raider,
    /// Minds safe mode, and adds the next two where they are needed.
    Room(u8),
    Tower(u8),
    Spawn(Id),
}

/// A thread's working memory, large enough from the start.
#[derive(Debug)]
pub(super) struct Desk {
    pub(super) intents: Intents,
    planner: Planner,
    jobs: Vec<Job>,
    processes: Processes,
    order: Vec<i32>,
}

impl Desk {
    /// The most processes of a player, in a zone of `posts`.
    pub(super) const fn most_jobs(posts: usize) -> usize {
        posts + 2 * MAX_ROOMS + 1
    }

    pub(super) fn new(posts: usize, room_routing: bool) -> Self {
        fn list<T>(posts: usize) -> Vec<T> {
            Vec::with_capacity(Desk::most_jobs(posts))
        }
        Self {
            intents: Intents { steps: list(posts), effects: list(2 * posts), deeds: list(2 * posts) },
            planner: Planner::new(room_routing),
            jobs: list(posts),
            processes: Processes::new(list(posts), list(posts), list(posts)),
            order: list(posts),
        }
    }

    fn add(&mut self, job: Job, priority: u16, parent: i32) {
        self.jobs.push(job);
        self.processes.priority.push(priority);
        self.processes.parent.push(parent);
    }

    /// Makes the table of `player`'s processes, and counts the creeps in it.
    fn list(&mut self, zone: &mut Zone, number: u8) -> u64 {
        self.jobs.clear();
        self.processes.priority.clear();
        self.processes.parent.clear();
        let Player { ref posts, owned, raids_from, .. } = zone.players[usize::from(number)];
        let rooms = || std::iter::successors(Some(owned), |rest| Some(rest & rest.wrapping_sub(1)));
        let rooms = || rooms().take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as u8);
        rooms().for_each(|room| self.add(Job::Room(room), 220, NONE));
        for (row, room) in (0..).zip(rooms()) {
            if zone.room(room).is_base && zone.threats(number, room).next().is_some() {
                self.add(Job::Tower(room), 230, row);
            }
        }
        if raids_from.is_some() {
            self.add(Job::Raider, 210, NONE);
        }
        let mut living = 0;
        for (id, creep) in posts.clone().zip(&mut zone.creeps[posts.start.into()..posts.end.into()]) {
            if creep.is_alive() {
                self.add(Job::Creep(id), u16::from(rank(creep.role) + creep.waited), NONE);
                creep.waited = MOST_WAITED.min(creep.waited + 1);
                living += 1;
            } else if creep.until <= zone.now
                && let Some(base) = creep.base.filter(|&base| owned >> base & 1 == 1)
            {
                self.add(Job::Spawn(id), 200, (owned & ((1 << base) - 1)).count_ones() as i32);
            }
        }
        self.processes.cost.resize(self.jobs.len(), PROCESS_COST);
        living
    }

    /// Runs the processes of `player`. `schedule` is a variant of the kernel.
    pub(super) fn take_turn(
        &mut self,
        zone: &mut Zone,
        player: u8,
        schedule: impl FnOnce(Table, u64, &mut [i32]),
    ) {
        let mut unserved = self.list(zone, player);
        let (limit, mut spent) = (zone.rules.cpu_limit, 0);
        if !self.jobs.is_empty() {
            let allowance = zone.players[usize::from(player)].bucket.allowance(limit);
            self.order.resize(self.jobs.len(), NONE);
            schedule(self.processes.table(), allowance, &mut self.order);
            // The kernel knows no search's cost beforehand, so those can only cut its order shorter.
            let mut turn =
                Turn { zone, planner: &mut self.planner, intents: &mut self.intents, player, spent };
            for job in self.order.iter().map_while(|&row| self.jobs.get(row as usize)) {
                if turn.spent >= allowance {
                    break;
                }
                turn.spent += u64::from(PROCESS_COST);
                match *job {
                    Job::Creep(id) => {
                        unserved -= 1;
                        turn.run_creep(id);
                    }
                    Job::Raider => turn.run_raider(),
                    Job::Room(room) => turn.run_room(room),
                    Job::Tower(room) => turn.run_tower(room),
                    Job::Spawn(id) => turn.run_spawn(id),
                }
            }
            spent = turn.spent;
        }
        zone.tally.creeps_starved += unserved;
        zone.tally.cpu_spent += u64::from(zone.players[usize::from(player)].bucket.settle(limit, spent));
    }
}

/// The priority of a creep that ran in the last tick.
const fn rank(role: Role) -> u8 {
    match role {
        Role::Hauler => 10,
        Role::Scout => 30,
        Role::Claimer | Role::Envoy => 50,
        Role::Guard | Role::Brawler | Role::Ranger | Role::Healer | Role::Breaker => 90,
    }
}

/// What a running process has to hand. It may change its own player's memory, and the rest only by intents.
struct Turn<'a> {
    zone: &'a mut Zone,
    planner: &'a mut Planner,
    intents: &'a mut Intents,
    player: u8,
    spent: u64,
}

impl Turn<'_> {
    fn memory(&mut self) -> &mut Player {
        &mut self.zone.players[usize::from(self.player)]
    }

    /// Looks `room` up, which gives nothing without vision.
    fn look(&mut self, room: u8) -> Option<&Room> {
        let is_visible = self.zone.look(self.player, room).is_some();
        self.zone.tally.blind_lookups += u64::from(!is_visible);
        is_visible.then(|| self.zone.room(room))
    }
}
