//! One ant: where it is, and the little that it remembers.

use super::random::Roll;

/// One ant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ant {
    /// The ant's number, in order of birth.
    pub id: u32,
    /// Where the ant stands, on the surface or below it.
    pub tile: Tile,
    /// The entrance of the ant's nest.
    pub home: Tile,
    /// The rest of the ant's state.
    pub mind: Mind,
}

/// A place on the map. A nest lies beneath the surface, and shares its coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tile {
    pub(super) x: u16,
    pub(super) y: u16,
}

/// The direction of a step. Opposite headings differ in bit 1.
pub(super) type Heading = u16;
pub(super) const NORTH: Heading = 0;
pub(super) const EAST: Heading = 1;
pub(super) const SOUTH: Heading = 2;
pub(super) const WEST: Heading = 3;
pub(super) const HEADINGS: [Heading; 4] = [NORTH, EAST, SOUTH, WEST];

#[inline(always)]
pub(super) const fn opposite(heading: Heading) -> Heading {
    heading ^ 2
}

impl Tile {
    #[inline(always)]
    pub(super) fn beside(self, heading: Heading) -> Self {
        let is = |way| u16::from(heading == way);
        Self { x: self.x + is(EAST) - is(WEST), y: self.y + is(SOUTH) - is(NORTH) }
    }

    /// All that an ant here can see: this tile, then the four beside it.
    #[inline(always)]
    pub(super) fn view(self) -> [Self; 5] {
        [self, self.beside(NORTH), self.beside(EAST), self.beside(SOUTH), self.beside(WEST)]
    }
}

/// An ant's last step, its load, its layer and its two timers, in 16 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mind(pub(super) u16);

const CARRYING: u16 = 1 << 2;
const UNDERGROUND: u16 = 1 << 3;
const DOUBT_SHIFT: u32 = 4;
const DETOUR_SHIFT: u32 = 10;
const MAX_TIMER: u16 = 63;

/// Doubt rises by this for each step by which a searching ant is turned back, and falls by 1 for
/// any other step. A circle has as many steps in as out, so it adds up.
const DOUBT_STEP: u16 = 3;

/// With this much doubt an ant counts as circling: about two turns round a block of four tiles.
const CIRCLING_DOUBT: u16 = 8;

/// With this much doubt an ant starts a detour, under `break-cycles`.
const DETOUR_DOUBT: u16 = 12;

/// The ticks for which a detour ignores trails, enough to leave a clump behind.
const DETOUR_TICKS: u16 = 40;

impl Mind {
    pub(super) const NEWBORN: Self = Self(UNDERGROUND);

    #[inline(always)]
    pub(super) const fn heading(self) -> Heading {
        self.0 & 3
    }

    #[inline(always)]
    pub(super) const fn is_carrying(self) -> bool {
        self.0 & CARRYING != 0
    }

    #[inline(always)]
    pub(super) const fn is_underground(self) -> bool {
        self.0 & UNDERGROUND != 0
    }

    #[inline(always)]
    pub(super) const fn is_on_detour(self) -> bool {
        self.0 >> DETOUR_SHIFT != 0
    }

    pub(super) const fn is_circling(self) -> bool {
        self.doubt() >= CIRCLING_DOUBT && !self.is_carrying() && !self.is_underground()
    }

    #[inline(always)]
    const fn doubt(self) -> u16 {
        self.0 >> DOUBT_SHIFT & MAX_TIMER
    }

    /// Picks a crumb up, or puts it down.
    #[inline]
    pub(super) fn toggle_carrying(&mut self) {
        self.0 ^= CARRYING;
    }

    pub(super) const fn sent_underground(self) -> Self {
        Self(self.0 | UNDERGROUND)
    }

    /// The mind after one step. At its entrance an ant with food goes down, and one without comes up.
    #[inline(always)]
    pub(super) fn after(self, step: Step, is_at_entrance: bool, break_cycles: bool) -> Self {
        let more_doubt = (self.doubt() + DOUBT_STEP).min(MAX_TIMER);
        let doubt = if step.is_doubtful { more_doubt } else { self.doubt().saturating_sub(1) };
        let timers = doubt << DOUBT_SHIFT | (self.0 >> DETOUR_SHIFT).saturating_sub(1) << DETOUR_SHIFT;
        let timers =
            if break_cycles & (doubt >= DETOUR_DOUBT) { DETOUR_TICKS << DETOUR_SHIFT } else { timers };
        let load = self.0 & CARRYING;
        let layer = if is_at_entrance { load * (UNDERGROUND / CARRYING) } else { self.0 & UNDERGROUND };
        Self(step.heading | load | layer | timers)
    }
}

/// What an ant has decided.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) heading: Heading,
    /// Whether the ant was turned back toward its entrance, by a trail or by the end of its range.
    pub(super) is_doubtful: bool,
}

impl Ant {
    #[inline(always)]
    pub(super) fn take(&mut self, step: Step, break_cycles: bool) {
        self.tile = self.tile.beside(step.heading);
        let is_at_entrance = (self.tile.x == self.home.x) & (self.tile.y == self.home.y);
        self.mind = self.mind.after(step, is_at_entrance, break_cycles);
    }

    /// The number of steps from the ant to its entrance.
    #[inline(always)]
    pub(super) const fn distance(&self) -> u16 {
        self.tile.x.abs_diff(self.home.x).saturating_add(self.tile.y.abs_diff(self.home.y))
    }

    /// Whether each heading leads away from the ant's entrance.
    #[inline(always)]
    pub(super) const fn outward(&self) -> [bool; 4] {
        let Self { tile, home, .. } = self;
        [tile.y <= home.y, tile.x >= home.x, tile.y >= home.y, tile.x <= home.x]
    }

    /// A step toward its entrance, along each axis in proportion to the way left, which makes a
    /// straight line on average. At the entrance itself it is south.
    #[inline(always)]
    pub(super) fn homeward(&self, roll: Roll) -> Heading {
        let Self { tile, home, .. } = self;
        let sideways = if tile.x < home.x { EAST } else { WEST };
        let lengthways = if tile.y > home.y { NORTH } else { SOUTH };
        if roll.below(self.distance()) < tile.x.abs_diff(home.x) { sideways } else { lengthways }
    }
}
