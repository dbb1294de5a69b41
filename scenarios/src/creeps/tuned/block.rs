//! The columns of 64 creep slots, and the loops over them. Each loop is free of branches, and becomes
//! vector code in its caller.

use super::lanes::{LANES, Lanes, flags, lanes_where, select};
use crate::creeps::{
    creep::{Creep, Role, State},
    parameters::Movement,
    tile::{Direction, LAST, Tile},
    turn::{MOST_WAITED, STUCK_TICKS, base_priority},
    zone::Zone,
};
use crate::scenario::bits::set_of;

/// The tile of a vacant slot, and the one that a standing creep asks for. It is wall in every zone.
pub(super) const NOWHERE: Tile = Tile::new(0, 63, 63);

/// For each digit, two bits that hold one more than its step to the right, and likewise downwards.
const RIGHT: u32 = 0b00_00_00_01_10_10_10_01_01;
const DOWN: u32 = 0b00_01_10_10_10_01_00_00_01;

/// When a creep leaves its path for one around the other creeps, as limits that need no branch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Staleness {
    thinks_before: u32,
    least_stuck: u8,
}

impl Staleness {
    pub(super) fn of<C>(zone: &Zone<C>) -> Self {
        match zone.parameters.movement {
            Movement::MoveTo => Self { thinks_before: zone.now + 1, least_stuck: u8::MAX },
            Movement::Directions | Movement::Cached => Self { thinks_before: 0, least_stuck: STUCK_TICKS },
        }
    }
}

/// Columns that have a [`Creep`]'s name hold its field.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Block {
    /// The low and the high half of a hauler's next digits. When they run out it is woken, and so gets more.
    digits: [Lanes<u64>; 2],
    pub(super) tile: Lanes<Tile>,
    /// For a vacant slot that no base fills, this is never.
    until: Lanes<u32>,
    thinks_at: Lanes<u32>,
    fatigue: Lanes<u16>,
    /// The first of the `digits`, in a column that is an eighth as wide.
    direction: Lanes<Direction>,
    /// The steps that the creep has taken of its path.
    taken: Lanes<u8>,
    stuck: Lanes<u8>,
    waited: Lanes<u8>,
    weight: Lanes<u8>,
    move_power: Lanes<u8>,
    pub(super) state: Lanes<State>,
    pub(super) player: Lanes<u8>,
    base_priority: Lanes<u8>,
    /// The priority of the creep's process in this tick.
    pub(super) priority: Lanes<u8>,
    /// 1 for a walker that asks for a step in this tick, and else 0.
    asks: Lanes<u8>,
    /// The walkers of this tick.
    pub(super) walkers: u64,
}

impl Block {
    pub(super) const VACANT: Self = Self {
        digits: [[0; LANES]; 2],
        direction: [0; LANES],
        tile: [NOWHERE; LANES],
        until: [u32::MAX; LANES],
        thinks_at: [0; LANES],
        fatigue: [0; LANES],
        taken: [0; LANES],
        stuck: [0; LANES],
        waited: [0; LANES],
        weight: [0; LANES],
        move_power: [0; LANES],
        state: [State::Vacant; LANES],
        player: [0; LANES],
        base_priority: [0; LANES],
        priority: [0; LANES],
        asks: [0; LANES],
        walkers: 0,
    };

    #[inline]
    pub(super) fn store(&mut self, lane: usize, creep: &Creep) {
        let digits = if creep.role == Role::Hauler { creep.path.upcoming() } else { 0 };
        self.digits[0][lane] = digits as u64;
        self.digits[1][lane] = (digits >> u64::BITS) as u64;
        self.direction[lane] = digits as u8 & 15;
        self.tile[lane] = creep.tile;
        self.until[lane] = if creep.is_alive() || creep.base.is_some() { creep.until } else { u32::MAX };
        self.thinks_at[lane] = creep.thinks_at;
        self.fatigue[lane] = creep.fatigue;
        self.taken[lane] = creep.path.taken();
        self.stuck[lane] = creep.stuck;
        self.waited[lane] = creep.waited;
        self.weight[lane] = creep.weight;
        self.move_power[lane] = creep.move_power;
        self.state[lane] = creep.state;
        self.player[lane] = creep.player;
        self.base_priority[lane] = base_priority(creep.role);
    }

    /// Gives `creep` the fields that the loops change.
    #[inline]
    pub(super) fn update(&self, lane: usize, creep: &mut Creep) {
        creep.tile = self.tile[lane];
        creep.fatigue = self.fatigue[lane];
        creep.path.set_taken(self.taken[lane]);
        creep.stuck = self.stuck[lane];
        creep.waited = self.waited[lane];
    }

    #[inline(always)]
    fn can_step(&self, lane: usize) -> bool {
        (self.direction[lane] != 0) & (self.fatigue[lane] == 0) & (self.move_power[lane] > 0)
    }

    /// Whether a hauler will leave its path for one around the other creeps, if its process runs.
    #[inline(always)]
    pub(super) fn needs_detour(&self, lane: usize, staleness: Staleness) -> bool {
        let is_old = self.thinks_at[lane] < staleness.thinks_before;
        self.can_step(lane) & (is_old | (self.stuck[lane] >= staleness.least_stuck))
    }

    /// Finds the walkers and runs their processes. Gives the other slots that may have a process.
    #[inline(always)]
    pub(super) fn serve_walkers(&mut self, staleness: Staleness, now: u32) -> u64 {
        let is_walker = flags(|lane| (self.direction[lane] != 0) & !self.needs_detour(lane, staleness));
        let can_step = flags(|lane| self.can_step(lane));
        for lane in 0..LANES {
            self.asks[lane] = is_walker[lane] & can_step[lane];
            self.priority[lane] = self.base_priority[lane].wrapping_add(self.waited[lane]);
            self.waited[lane] &= is_walker[lane].wrapping_sub(1);
            self.stuck[lane] = self.stuck[lane].wrapping_add(self.asks[lane]);
        }
        self.walkers = set_of(&is_walker);
        lanes_where(|lane| (self.state[lane] != State::Vacant) | (self.until[lane] <= now)) & !self.walkers
    }

    /// Takes back what [`Self::serve_walkers`] did for a walker whose process did not run after all.
    pub(super) fn starve(&mut self, lane: usize) {
        self.waited[lane] = MOST_WAITED.min(self.priority[lane] - self.base_priority[lane] + 1);
        self.stuck[lane] -= self.asks[lane];
        self.asks[lane] = 0;
    }

    /// Fills in where each creep stands and which tile it asks for as a walker. Gives the walkers whose
    /// step leaves their room, for which `to` is not yet a tile.
    #[inline(always)]
    pub(super) fn aim(&self, from: &mut Lanes<Tile>, to: &mut Lanes<Tile>) -> u64 {
        for lane in 0..LANES {
            let tile = self.tile[lane];
            // A walker that was killed after its turn has no digits.
            let digit = u32::from(self.direction[lane] & 15);
            let offset = (RIGHT >> (2 * digit) & 3) + 64 * (DOWN >> (2 * digit) & 3);
            let next = Tile((tile.0 + offset).wrapping_sub(65));
            from[lane] = if self.state[lane] == State::Vacant { NOWHERE } else { tile };
            to[lane] = if (self.asks[lane] != 0) & (digit != 0) { next } else { NOWHERE };
        }
        lanes_where(|lane| (to[lane] != NOWHERE) & (to[lane].x().max(to[lane].y()) > LAST))
    }

    /// Takes the steps whose `move_costs` are not 0, and lets all creeps rest for a tick.
    #[inline(always)]
    pub(super) fn advance(&mut self, to: &Lanes<Tile>, move_costs: &Lanes<u8>) {
        for lane in 0..LANES {
            let moves = move_costs[lane] != 0;
            let tired = u16::from(self.weight[lane]) * u16::from(move_costs[lane]);
            let fatigue = select(moves, tired, self.fatigue[lane]);
            self.fatigue[lane] = fatigue.saturating_sub(self.move_power[lane].into());
            self.tile[lane] = Tile(select(moves, to[lane].0, self.tile[lane].0));
            self.stuck[lane] *= u8::from(!moves);
            self.taken[lane] = self.taken[lane].wrapping_add(moves.into());
        }
        let [low, high] = &mut self.digits;
        for lane in 0..LANES {
            let shift = 4 * u64::from(move_costs[lane] != 0);
            let carried = high[lane] & ((1 << shift) - 1);
            low[lane] = low[lane] >> shift | carried << 60;
            high[lane] >>= shift;
            self.direction[lane] = low[lane] as u8 & 15;
        }
    }

    /// The creeps whose time is up.
    #[inline(always)]
    pub(super) fn expiring(&self, now: u32) -> u64 {
        lanes_where(|lane| (self.state[lane] != State::Vacant) & (self.until[lane] <= now))
    }
}
