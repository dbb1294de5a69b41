//! The players' turns, in which the walkers are served together and only the other creeps are scheduled.

use std::mem;

use swarmbench_engine::vectorised;
use swarmbench_kernels::schedule;

use super::{
    block::Staleness,
    columns::{Columns, ids},
    detours::Detours,
    hints::Hints,
    search::Search,
    walkers::{Rank, Walkers},
};
use crate::creeps::{
    cpu::PROCESS_COST,
    leg::{Leg, Plan, Request},
    turn::{Intents, Process, ProcessTable, Step, Turn},
    zone::{Id, Zone},
};

const WALKER_COST: u64 = PROCESS_COST as u64;

#[derive(Debug)]
pub(super) struct Turns {
    /// The slots that are not walkers and may have a process, in rising order.
    called: Vec<Id>,
    hints: Hints,
    table: ProcessTable,
    scheduler: schedule::Scratch,
    walkers: Walkers,
    intents: Intents,
}

impl Turns {
    pub(super) fn new(creep_slots: usize) -> Self {
        Self {
            called: Vec::with_capacity(creep_slots),
            hints: Hints::new(creep_slots),
            table: ProcessTable::new(creep_slots),
            scheduler: schedule::Scratch::with_capacity(ProcessTable::most_processes(creep_slots)),
            walkers: Walkers::new(creep_slots),
            intents: Intents::new(creep_slots),
        }
    }

    /// Takes every player's turn and carries out their intents, but for the `steps`, which must be empty.
    pub(super) fn take(
        &mut self,
        zone: &mut Zone<Columns>,
        search: &mut Search,
        detours: &Detours,
        steps: &mut Vec<Step>,
    ) {
        self.serve_walkers(zone);
        self.hints.prepare(zone, &self.called);
        let mut plan = |zone: &Zone<Columns>, request| {
            detours.find(request).unwrap_or_else(|| {
                let leg = Leg::new(&zone.land, request);
                Search::prefetch(zone, &leg);
                search.plan(zone, &leg)
            })
        };
        (0..zone.players.len() as u8).for_each(|player| self.take_one(zone, player, &mut plan));
        zone.resolve(&mut self.intents);
        zone.creeps.store_awake();
        mem::swap(steps, &mut self.intents.steps);
    }

    fn serve_walkers(&mut self, zone: &mut Zone<Columns>) {
        let staleness = Staleness::of(zone);
        let now = zone.now;
        self.called.clear();
        vectorised(
            #[inline(always)]
            || {
                for (number, block) in zone.creeps.blocks.iter_mut().enumerate() {
                    for id in ids(number, block.serve_walkers(staleness, now)) {
                        self.called.push(id);
                    }
                }
            },
        );
    }

    /// A process runs if those before it, the walkers among them, have not spent the allowance.
    fn take_one(
        &mut self,
        zone: &mut Zone<Columns>,
        player: u8,
        plan: &mut dyn FnMut(&Zone<Columns>, Request) -> Plan,
    ) {
        let Self { called, table, scheduler, walkers, intents, .. } = self;
        let creep_slots = zone.players[usize::from(player)].creep_slots.clone();
        let own = called[called.partition_point(|&id| id < creep_slots.start)..].iter().copied();
        let awake = table.list(zone, player, own.take_while(|&id| id < creep_slots.end));
        let walking = walkers.begin(&zone.creeps, creep_slots);
        let allowance = zone.allowance(player);
        let mut turn = Turn::new(zone, player, awake + walking, plan, intents);
        let afforded = |turn: &Turn<Columns>| allowance.saturating_sub(turn.spent()).div_ceil(WALKER_COST);
        let mut last_run = Rank::FIRST;
        for (process, priority) in
            table.ordered(|table, order| schedule::tuned(table, allowance, order, scheduler))
        {
            // Only creeps have priorities as low as a walker's.
            let rank = Rank::new(priority, if let Process::Creep(id) = process { id } else { 0 });
            let affords = afforded(&turn);
            if affords <= walking && affords <= walkers.ahead_of(turn.creeps(), rank) {
                break;
            }
            turn.run(process);
            last_run = rank;
        }
        let mut served = afforded(&turn).min(walking);
        if served < walking {
            // A search may have spent what the walkers before it had already had.
            served = served.max(walkers.ahead_of(turn.creeps(), last_run));
            walkers.starve(turn.creeps(), served);
        }
        turn.end(served);
    }
}
