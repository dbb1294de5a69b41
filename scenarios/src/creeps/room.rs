//! Who holds a room, and how safely.

pub(super) const SPAWN_HITS: u16 = 5000;

const SAFE_MODE_TICKS: u32 = 20_000;
const SAFE_MODE_COOLDOWN_TICKS: u32 = 50_000;
const SAFE_MODE_BLOCKED_TICKS: u32 = 1000;

/// A spawn takes this long to build, and a colony is given up this long after its claim, so that
/// there is always a room to claim.
pub(super) const BUILD_TICKS: u32 = 200;
const COLONY_TICKS: u32 = 1500;

#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Room {
    pub(super) owner: Option<u8>,
    /// A base has a tower and is never lost. Any other owned room is a colony.
    pub(super) is_base: bool,
    pub(super) has_ramparts: bool,
    /// The hits of the spawn, or 0 while no spawn stands.
    pub(super) spawn_hits: u16,
    pub(super) spawn_ready_at: u32,
    pub(super) lapses_at: u32,
    pub(super) safe_until: u32,
    cooled_down_at: u32,
    blocked_until: u32,
}

impl Room {
    pub(super) fn claim(&mut self, player: u8, now: u32) {
        self.owner = Some(player);
        self.spawn_ready_at = now + BUILD_TICKS;
        self.lapses_at = now + COLONY_TICKS;
    }

    pub(super) fn is_foreign_to(&self, player: u8) -> bool {
        self.owner.is_some_and(|owner| owner != player)
    }

    /// Whether safe mode keeps `player` from acting here.
    pub(super) fn bars(&self, player: u8, now: u32) -> bool {
        now < self.safe_until && self.is_foreign_to(player)
    }

    pub(super) fn can_go_safe(&self, now: u32) -> bool {
        now >= self.cooled_down_at && now >= self.blocked_until
    }

    /// Starts safe mode, which holds from the next tick.
    pub(super) fn go_safe(&mut self, now: u32) {
        self.safe_until = now + 1 + SAFE_MODE_TICKS;
        self.cooled_down_at = now + SAFE_MODE_COOLDOWN_TICKS;
    }

    pub(super) fn is_blocked(&self, now: u32) -> bool {
        now < self.blocked_until
    }

    pub(super) fn block_safe_mode(&mut self, now: u32) {
        self.blocked_until = now + 1 + SAFE_MODE_BLOCKED_TICKS;
    }
}
