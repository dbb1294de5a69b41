//! One killer: its state, its task and what it carries.

use super::{geometry::Cell, groups::Membership, motion::Motion, parameters::Parameters, target::Target};

pub(super) const FULL_HEALTH: u16 = 3000;

/// The ticks from one action of a killer to its next. All rates of fire, repair and loading are per action.
pub(super) const ACTION_TICKS: u32 = 30;

pub(super) const LASER_DAMAGE: u16 = 120;
pub(super) const LASER_RANGE_TILES: u32 = 15;
pub(super) const ROCKET_RANGE_TILES: u32 = 36;

/// The ten states of the table, and one for a killer that waits to be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum State {
    Idle,
    Planning,
    Walking,
    Leader,
    Follower,
    Approach,
    Attack,
    Retreat,
    GoHome,
    ReArm,
    Lost,
}

impl State {
    pub(super) const COUNT: usize = Self::Lost as usize + 1;

    /// The metric that counts entries into each state.
    pub(super) const ENTRIES: [&str; Self::COUNT] = [
        "entered_idle",
        "entered_planning",
        "entered_walking",
        "entered_leader",
        "entered_follower",
        "entered_approach",
        "entered_attack",
        "entered_retreat",
        "entered_go_home",
        "entered_re_arm",
        "killers_lost",
    ];
}

/// What a killer has been told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Task {
    None,
    Target(Target),
    /// Going to a homebase. The cell is `None` if there is none that the killer could walk to.
    Home(Option<Cell>),
    /// Ordered to a cell by an event.
    Aside(Cell),
}

/// How far the planner is with a killer's task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Plan {
    Unasked,
    Pending,
    /// A route was found, with the point of it at which the group assembles, or else its last point.
    Found(u32),
    Failed,
}

/// Rockets, fuel and repair packs.
pub(super) type Items = [u16; 3];
pub(super) const AMMUNITION: usize = 0;
pub(super) const FUEL: usize = 1;
pub(super) const REPAIR_PACKS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Loadout {
    pub(super) has_laser: bool,
    pub(super) has_drones: bool,
}

impl Loadout {
    pub(super) fn of(id: u32, parameters: &Parameters) -> Self {
        let bits = parameters.loadout.unwrap_or(id as u8 % 4);
        Self { has_laser: bits & 1 != 0, has_drones: bits & 2 != 0 }
    }

    /// The least of each item with which a killer leaves a homebase. Fuel is counted in actions spent
    /// walking.
    pub(super) fn requests(self) -> Items {
        [if self.has_laser { 0 } else { 60 }, 900, if self.has_drones { 100 } else { 0 }]
    }

    pub(super) fn range_tiles(self) -> u32 {
        if self.has_laser { LASER_RANGE_TILES } else { ROCKET_RANGE_TILES }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Killer {
    pub(super) motion: Motion,
    pub(super) state: State,
    /// The tick at which the killer entered that state.
    pub(super) since: u32,
    pub(super) task: Task,
    /// Whether this killer is the one that releases its target.
    pub(super) holds_claim: bool,
    pub(super) group: Option<Membership>,
    pub(super) plan: Plan,
    /// Counts the killer's requests to the planner, so that an answer to an old request is dropped.
    pub(super) request_number: u32,
    /// The state updates since the killer last checked that its target lives.
    pub(super) unchecked: u32,
    /// The tick before which the killer does not look for a way home again.
    pub(super) tries_home_at: u32,
    pub(super) health: u16,
    pub(super) items: Items,
    /// The chunk from which the killer last charted.
    pub(super) charted_from: Cell,
}

impl Killer {
    pub(super) fn new(motion: Motion, loadout: Loadout) -> Self {
        Self {
            motion,
            state: State::Idle,
            since: 0,
            task: Task::None,
            holds_claim: false,
            group: None,
            plan: Plan::Unasked,
            request_number: 0,
            unchecked: 0,
            tries_home_at: 0,
            health: FULL_HEALTH,
            items: loadout.requests(),
            charted_from: Cell::NOWHERE,
        }
    }

    pub(super) fn target(&self) -> Option<Target> {
        match self.task {
            Task::Target(target) => Some(target),
            _ => None,
        }
    }

    pub(super) fn is_hurt(&self, parameters: &Parameters) -> bool {
        u32::from(self.health) * 100 < u32::from(FULL_HEALTH) * parameters.go_home_percent
    }

    #[inline]
    pub(super) fn needs_home(&self, id: u32, parameters: &Parameters) -> bool {
        let mut items = self.items.iter().zip(Loadout::of(id, parameters).requests());
        self.is_hurt(parameters) || items.any(|(&held, requested)| held == 0 && requested > 0)
    }

    /// Whether the killer could be given a target now.
    #[inline]
    pub(super) fn is_free(&self, id: u32, parameters: &Parameters) -> bool {
        self.state == State::Idle && self.task == Task::None && !self.needs_home(id, parameters)
    }
}
