//! What a vehicle is, and how the rules reach one whichever way it is stored.

use serde::Deserialize;

use super::geometry::{Position, Step};

/// The share of a vehicle's radius by which it collides.
const BODY_SHARE: f32 = 0.75;

/// The room that a probe leaves between two bodies, in tiles.
pub(super) const CLEARANCE: f32 = 0.15;

/// The lanes that a log remembers: enough for a leader that is two corners ahead.
const LOG_LANES: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Colour {
    #[default]
    Red,
    Blue,
    Green,
}

impl Colour {
    pub(super) const ALL: [Self; 3] = [Self::Red, Self::Blue, Self::Green];

    pub(super) fn name(self) -> &'static str {
        ["red", "blue", "green"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    #[default]
    Cart,
    Truck,
    Engineer,
}

impl Kind {
    /// No kind is wider or faster.
    pub(super) const LARGEST: Self = Self::Truck;

    pub(super) fn name(self) -> &'static str {
        ["cart", "truck", "engineer"][self as usize]
    }

    /// Tiles a tick.
    #[inline(always)]
    pub(super) const fn speed(self) -> f64 {
        [0.0463, 0.0926, 0.0463][self as usize]
    }

    /// The radius of the circle by which it collides, in tiles.
    #[inline(always)]
    pub(super) const fn body(self) -> f32 {
        [BODY_SHARE, 1.5 * BODY_SHARE, BODY_SHARE][self as usize]
    }

    /// How near its centre may come to that of a circle of radius `body`.
    #[inline(always)]
    pub(super) const fn reach(self, body: f32) -> f32 {
        self.body() + body + CLEARANCE
    }

    /// The rounds of ammunition that it holds.
    pub(super) const fn hold(self) -> u8 {
        [20, 60, 20][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum State {
    /// On a lane, moving or halted.
    Driving,
    /// At a point, and not yet done with it.
    #[default]
    Visiting,
    /// At a point with no link of its colour.
    Stranded,
    /// Stopped for good, facing another vehicle.
    HeadOn,
    /// Stopped for good: it and another block each other at a shallower angle.
    Wedged,
}

/// Where a vehicle is going, and what it carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Trip {
    /// Its number in the layout, which settles every tie.
    pub(super) id: u32,
    /// The point that it is at, or is heading for.
    pub(super) point: u32,
    /// The steps to that point, beyond those that it has been cleared for.
    pub(super) left: u32,
    /// It needs the point's lease once no more steps than this are left.
    pub(super) gate: u32,
    /// It keeps the last point's lease while more steps than this are left.
    pub(super) exit: u32,
    pub(super) kind: Kind,
    pub(super) colour: Colour,
    pub(super) state: State,
    pub(super) cargo: u8,
    /// At a stop: the ticks since an item last moved, and whether it has unloaded any.
    pub(super) idle_ticks: u8,
    pub(super) has_unloaded: bool,
}

impl Trip {
    /// The steps that it would ask for next: `most`, cut short by the gate or the point.
    #[inline(always)]
    pub(super) fn next_steps(&self, most: u32) -> u32 {
        most.min(if self.left > self.gate { self.left - self.gate } else { self.left })
    }
}

/// One vehicle's drive along one lane. A vehicle enters at most one lane in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Passage {
    pub(super) vehicle: u32,
    pub(super) entered: u32,
}

/// What a vehicle found on one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) lane: u32,
    pub(super) entered: u32,
    /// The parts of the lane where it met a thing, or one was placed since, or it never drove.
    pub(super) doubtful: u32,
}

impl Entry {
    pub(super) const BLANK: Self = Self { lane: u32::MAX, entered: u32::MAX, doubtful: u32::MAX };
}

/// Whom a vehicle follows, and what it can tell the one behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Log {
    pub(super) leader: Option<Passage>,
    /// The present lane first.
    pub(super) entries: [Entry; LOG_LANES],
}

impl Default for Log {
    fn default() -> Self {
        Self { leader: None, entries: [Entry::BLANK; LOG_LANES] }
    }
}

impl Log {
    #[inline(always)]
    pub(super) fn lane(&self) -> usize {
        self.entries[0].lane as usize
    }

    /// How many lanes ago `passage` was, if the log goes back so far.
    #[inline(always)]
    pub(super) fn age_of(&self, passage: Passage) -> Option<usize> {
        self.entries.iter().position(|entry| entry.entered == passage.entered)
    }
}

/// The ticks until a vehicle next decides anything: positive while it moves, negative while it waits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Timer(pub(super) i8);

impl Timer {
    /// The longest that it runs.
    pub(super) const MOST: u32 = i8::MAX as u32;

    #[inline(always)]
    pub(super) fn moving(ticks: u32) -> Self {
        #[cfg(test)]
        assert!(ticks <= Self::MOST);
        Self(ticks as i8)
    }

    #[inline(always)]
    pub(super) fn waiting(ticks: u32) -> Self {
        Self(-Self::moving(ticks).0)
    }

    #[inline(always)]
    pub(super) fn is_due(self) -> bool {
        self.0 == 0
    }

    /// The steps that the vehicle is cleared for.
    #[inline(always)]
    pub(super) fn steps(self) -> u32 {
        self.0.max(0) as u32
    }

    #[inline(always)]
    pub(super) fn count_down(&mut self) {
        self.0 -= self.0.signum();
    }
}

swarmbench_engine::columns! {
    /// All of one vehicle. Moving it takes only the first three fields.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Vehicle {
        pub(super) position: Position,
        pub(super) step: Step,
        pub(super) timer: Timer,
        pub(super) trip: Trip,
        pub(super) log: Log,
    }
    pub(super) struct Columns;
    pub(super) struct ColumnsMut;
}

/// A vehicle's fields, wherever they are kept.
#[derive(Clone, Copy)]
pub(super) struct VehicleRef<'a> {
    pub(super) position: &'a Position,
    pub(super) step: &'a Step,
    pub(super) timer: &'a Timer,
    pub(super) trip: &'a Trip,
    pub(super) log: &'a Log,
}

/// As [`VehicleRef`], to change them.
pub(super) struct VehicleMut<'a> {
    pub(super) position: &'a mut Position,
    pub(super) step: &'a mut Step,
    pub(super) timer: &'a mut Timer,
    pub(super) trip: &'a mut Trip,
    pub(super) log: &'a mut Log,
}

impl VehicleMut<'_> {
    /// Gives back the steps that it is cleared for beyond its present stretch of `period` ticks.
    pub(super) fn cut_short(&mut self, period: u32) {
        if let steps @ 1.. = self.timer.steps() {
            let kept = (steps - 1) % period + 1;
            *self.timer = Timer::moving(kept);
            self.trip.left += steps - kept;
        }
    }
}

/// The vehicles, in rows of any order. No rule's result depends on that order.
pub(super) trait Fleet {
    /// The row of vehicle `id`, unless it is gone.
    fn row_of(&self, id: u32) -> Option<usize>;

    fn at(&self, row: usize) -> VehicleRef<'_>;

    fn at_mut(&mut self, row: usize) -> VehicleMut<'_>;

    /// Takes a vehicle away, which may move others to new rows.
    fn take_away(&mut self, row: usize);
}

/// In the order of their ids.
impl Fleet for Vec<Vehicle> {
    fn row_of(&self, id: u32) -> Option<usize> {
        match self.get(id as usize) {
            Some(vehicle) if vehicle.trip.id == id => Some(id as usize),
            _ => self.binary_search_by_key(&id, |vehicle| vehicle.trip.id).ok(),
        }
    }

    fn at(&self, row: usize) -> VehicleRef<'_> {
        let Vehicle { position, step, timer, trip, log } = &self[row];
        VehicleRef { position, step, timer, trip, log }
    }

    fn at_mut(&mut self, row: usize) -> VehicleMut<'_> {
        let Vehicle { position, step, timer, trip, log } = &mut self[row];
        VehicleMut { position, step, timer, trip, log }
    }

    fn take_away(&mut self, row: usize) {
        self.remove(row);
    }
}
