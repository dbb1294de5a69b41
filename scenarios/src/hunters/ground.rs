//! All of a world but its killers, and what their effects do to it.

use std::sync::Arc;

use swarmbench_engine::{BitGrid, Random};
use swarmbench_kernels::scan::Layers;

use super::{
    cloud::Cloud,
    effect::Effect,
    enemies::{Enemies, Species},
    event_file::Event,
    factory::Factory,
    geometry::Cell,
    groups::Groups,
    homes::Homes,
    killer::{Killer, State},
    land::Land,
    messages::Messages,
    parameters::Parameters,
    planner::{Planner, Request},
    target::{Kind, Target},
    target_lists::TargetLists,
    window::Window,
};

/// What a random number is drawn for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stream {
    District,
    Base,
    Killer,
    Founding,
    Raid,
}

/// What is counted as it happens.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(super) struct Counters {
    pub(super) entered: [u64; State::COUNT],
    pub(super) nests_destroyed: u64,
    pub(super) worms_destroyed: u64,
    pub(super) nests_founded: u64,
    pub(super) rearms: u64,
    pub(super) paths_planned: u64,
    pub(super) nodes_expanded: u64,
    pub(super) unreachable_targets: u64,
    pub(super) targets_swapped: u64,
    pub(super) packs_sent: u64,
    pub(super) packs_intercepted: u64,
    pub(super) packs_arrived: u64,
}

/// How far the present scan has come.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Scanner {
    pub(super) kind: Kind,
    /// The next row of chunks.
    pub(super) row: usize,
    /// The checks that the scan may still make. A row is never cut, so this can fall below 0.
    pub(super) credit: i64,
    /// The targets that this scan has found so far, whether or not they could be listed.
    pub(super) found: usize,
}

impl Default for Scanner {
    fn default() -> Self {
        Self { kind: Kind::Enemy, row: 0, credit: 0, found: 0 }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Ground {
    pub(super) parameters: Parameters,
    pub(super) seed: u64,
    /// The tick that is running, or else the next.
    pub(super) now: u32,
    /// The events still to come, the soonest last.
    pub(super) events: Vec<Event>,
    pub(super) land: Arc<Land>,
    pub(super) cloud: Cloud,
    pub(super) charted: BitGrid,
    pub(super) enemies: Enemies,
    pub(super) factories: Vec<Factory>,
    pub(super) homes: Homes,
    pub(super) scanner: Scanner,
    pub(super) target_lists: TargetLists,
    pub(super) groups: Groups,
    pub(super) planner: Planner,
    /// The number of killers in each state.
    pub(super) in_state: [u64; State::COUNT],
    pub(super) messages: Messages,
    pub(super) counters: Counters,
}

impl Ground {
    /// Ground with nothing charted, no enemy, and `killers` that are all idle.
    pub(super) fn new(parameters: Parameters, seed: u64, land: Land, cloud: Cloud, killers: usize) -> Self {
        let side = land.chunks_across();
        Self {
            parameters,
            seed,
            now: 0,
            events: Vec::new(),
            cloud,
            charted: BitGrid::new(side, side),
            enemies: Enemies::new(&land, parameters.clearance_cells),
            land: Arc::new(land),
            factories: Vec::new(),
            homes: Homes::default(),
            scanner: Scanner::default(),
            target_lists: TargetLists::new(side),
            groups: Groups::new(killers, parameters.group_sizes),
            planner: Planner::default(),
            in_state: std::array::from_fn(
                |state| if state == State::Idle as usize { killers as u64 } else { 0 },
            ),
            messages: Messages::default(),
            counters: Counters::default(),
        }
    }

    /// The random numbers of one thing at this tick.
    pub(super) fn random(&self, stream: Stream, thing: usize) -> Random {
        Random::new(self.seed, (stream as u64) << 48 | thing as u64, self.now.into())
    }

    pub(super) fn layers(&self) -> Layers<'_, BitGrid> {
        Layers::new(&self.cloud.polluted, &self.charted, &self.land.water)
    }

    pub(super) fn living(&self) -> u64 {
        self.in_state[..State::Lost as usize].iter().sum()
    }

    /// The chunks that a killer on `cell` charts.
    #[inline]
    pub(super) fn radar(&self, cell: Cell) -> Window {
        Window::around(cell.chunk(), self.parameters.radar_chunks, self.charted.width())
    }

    #[inline]
    pub(super) fn apply(&mut self, effect: Effect, killers: &[Killer]) {
        match effect {
            Effect::Moved { from, to } => {
                self.in_state[from as usize] -= 1;
                self.in_state[to as usize] += 1;
                self.counters.entered[to as usize] += 1;
            }
            Effect::Charted(cell) => self.radar(cell).fill(&mut self.charted),
            Effect::Shot { at, damage } => self.shoot(at, damage),
            Effect::AskedForPath { killer } => {
                let request = Request::new(killer, &killers[killer as usize], &self.groups, &self.parameters);
                self.planner.waiting.push_back(request);
            }
            Effect::Released(target) => self.target_lists.release(target),
            Effect::GaveUp(target) => {
                self.target_lists.set_aside(target);
                self.counters.unreachable_targets += 1;
            }
            Effect::Arrived(group) => self.groups.arrive(group),
            Effect::Left { killer, group } => self.groups.leave(killer, group),
            Effect::Rearmed => self.counters.rearms += 1,
        }
    }

    /// What is left of a tick once the killers have had their turn.
    pub(super) fn end_tick(&mut self) {
        self.target_lists.retry_set_aside(self.now);
        self.groups.review(self.living(), self.now);
        self.messages.homebases.report_change(self.homes.cells().len(), self.now);
        self.messages.killers.report_change(self.living() as usize, self.now);
        self.now += 1;
    }

    pub(super) fn shoot(&mut self, cell: Cell, damage: u16) {
        let Some(species) = self.enemies.hit(cell, damage) else { return };
        self.target_lists.unlist(Target { kind: Kind::Enemy, cell });
        self.counters.nests_destroyed += u64::from(species == Species::Nest);
        self.counters.worms_destroyed += u64::from(species != Species::Nest);
    }
}
