//! A creep, and the slot that it fills. A player has a fixed list of slots, each with one role, and a
//! new creep fills a slot when the last has died.

use super::{
    body::{Body, Part},
    path::Path,
    tile::Tile,
};

const LIFE_TICKS: u32 = 1500;
const CLAIMER_LIFE_TICKS: u32 = 600;

/// The fatigue that a working MOVE part removes in a tick.
const MOVE_POWER: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Hauler,
    Claimer,
    /// A claimer that is bound for another shard.
    Envoy,
    Scout,
    Guard,
    /// This role and the next three make up a raiding squad.
    Brawler,
    Ranger,
    Healer,
    /// Attacks the controller.
    Breaker,
}

impl Role {
    pub(super) const fn raids(self) -> bool {
        matches!(self, Self::Brawler | Self::Ranger | Self::Healer | Self::Breaker)
    }

    pub(super) const fn fights(self) -> bool {
        self.raids() || matches!(self, Self::Guard)
    }

    pub(super) const fn life_ticks(self) -> u32 {
        if matches!(self, Self::Claimer | Self::Envoy | Self::Breaker) {
            CLAIMER_LIFE_TICKS
        } else {
            LIFE_TICKS
        }
    }

    pub(super) fn body(self, raid_boost: u8) -> Body {
        use Part::*;
        let parts: &[_] = match self {
            Self::Hauler => &[(Carry, 8), (Move, 4)],
            Self::Claimer | Self::Envoy => &[(Claim, 1), (Move, 2)],
            Self::Scout => &[(Move, 1)],
            Self::Guard => &[(Ranged, 8), (Move, 10), (Heal, 2)],
            Self::Brawler => &[(Tough, 5), (Attack, 15), (Move, 20)],
            Self::Ranger => &[(Tough, 5), (Ranged, 15), (Move, 20)],
            Self::Healer => &[(Tough, 5), (Move, 20), (Heal, 15)],
            Self::Breaker => &[(Tough, 5), (Claim, 1), (Move, 12)],
        };
        Body::new(parts, if self.raids() { raid_boost } else { 0 })
    }
}

/// Any tile within `range` of `tile`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Goal {
    pub(super) tile: Tile,
    pub(super) range: u32,
}

impl Goal {
    pub(super) const fn beside(tile: Tile) -> Self {
        Self { tile, range: 1 }
    }

    pub(super) fn holds(self, tile: Tile) -> bool {
        tile.range(self.tile) <= self.range
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum State {
    /// The slot has no creep.
    Vacant,
    Idle,
    OnTrip,
    /// Chasing a foe in its room, which does not count as a trip.
    Chasing,
}

/// What a slot keeps from one creep to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Assignment {
    pub(super) role: Role,
    /// The room whose spawn fills the slot. A slot for arrivals by portal has none.
    pub(super) base: Option<u8>,
    /// The room whose source a hauler serves.
    pub(super) source_room: u8,
}

/// A slot and its creep.
///
/// The fields that every tick reads come first, and share a cache line with the start of the path.
#[derive(Clone, Debug, Hash)]
#[repr(C)]
pub(super) struct Creep {
    pub(super) tile: Tile,
    /// The last tick of the creep's life. For a vacant slot, the first tick at which it may be filled.
    pub(super) until: u32,
    pub(super) fatigue: u16,
    pub(super) state: State,
    pub(super) role: Role,
    pub(super) player: u8,
    /// The ticks since the creep's process last ran.
    pub(super) waited: u8,
    /// The steps in a row that the creep tried and could not take.
    pub(super) stuck: u8,
    /// The parts that add fatigue, and the fatigue that a tick removes. Both follow from the body and
    /// the load: see [`Self::update_movement`].
    pub(super) weight: u8,
    pub(super) move_power: u8,
    pub(super) path: Path,
    pub(super) is_loaded: bool,
    /// As [`Assignment::base`].
    pub(super) base: Option<u8>,
    /// As [`Assignment::source_room`].
    pub(super) source_room: u8,
    pub(super) body: Body,
    pub(super) goal: Goal,
    /// When the creep next plans under `move-to` or, if it is idle, next looks for work.
    pub(super) thinks_at: u32,
}

impl Creep {
    pub(super) fn vacant(player: u8, Assignment { role, base, source_room }: Assignment) -> Self {
        Self {
            tile: Tile::default(),
            until: 0,
            fatigue: 0,
            state: State::Vacant,
            role,
            player,
            waited: 0,
            stuck: 0,
            weight: 0,
            move_power: 0,
            path: Path::EMPTY,
            is_loaded: false,
            base,
            source_room,
            body: Body::default(),
            goal: Goal::default(),
            thinks_at: 0,
        }
    }

    pub(super) fn is_alive(&self) -> bool {
        self.state != State::Vacant
    }

    /// Recomputes `weight` and `move_power`. Call it when the body or the load has changed.
    pub(super) fn update_movement(&mut self) {
        self.weight = self.body.weight(self.is_loaded);
        self.move_power = MOVE_POWER * self.body.working(Part::Move);
    }
}
