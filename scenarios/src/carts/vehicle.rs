//! What a vehicle is.

use serde::Deserialize;

use super::geometry::{Position, Step};
use crate::scenario::spelling::in_any_case;

/// The share of a vehicle's radius by which it collides.
const BODY_SHARE: f32 = 0.75;

/// How long a vehicle halts when it finds something.
pub(super) const HALT_TICKS: u32 = 30;

/// The room that a probe leaves between two bodies, in tiles.
pub(super) const CLEARANCE: f32 = 0.15;

/// The lanes that a log remembers: enough for a leader that is two corners ahead.
const LOG_LANES: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(remote = "Self", rename_all = "lowercase")]
pub(super) enum Colour {
    #[default]
    Red,
    Blue,
    Green,
}

in_any_case!(Colour);

impl Colour {
    pub(super) const ALL: [Self; 3] = [Self::Red, Self::Blue, Self::Green];

    pub(super) fn name(self) -> &'static str {
        ["red", "blue", "green"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(remote = "Self", rename_all = "lowercase")]
pub(super) enum Kind {
    #[default]
    Cart,
    Truck,
    Engineer,
}

in_any_case!(Kind);

impl Kind {
    /// No kind is wider or faster.
    pub(super) const LARGEST: Self = Self::Truck;

    pub(super) fn name(self) -> &'static str {
        ["cart", "truck", "engineer"][self as usize]
    }

    /// The speed in tiles a tick.
    #[inline(always)]
    pub(super) const fn speed(self) -> f64 {
        [0.0463, 0.0926, 0.0463][self as usize]
    }

    /// The radius of the circle by which a vehicle collides, in tiles.
    #[inline(always)]
    pub(super) const fn body(self) -> f32 {
        [BODY_SHARE, 1.5 * BODY_SHARE, BODY_SHARE][self as usize]
    }

    /// How near a vehicle's centre may come to the centre of a circle of radius `body`.
    #[inline(always)]
    pub(super) const fn reach(self, body: f32) -> f32 {
        self.body() + body + CLEARANCE
    }

    /// The rounds of ammunition that a vehicle holds.
    pub(super) const fn capacity(self) -> u8 {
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
    /// Stopped for good: this vehicle and another block each other at a shallower angle.
    Wedged,
}

/// Where a vehicle is going, and what it carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Trip {
    /// The vehicle's number in the layout, which settles every tie.
    pub(super) id: u32,
    /// The point that the vehicle is at, or is heading for.
    pub(super) point: u32,
    /// The steps to that point, beyond those that the vehicle has been cleared for.
    pub(super) left: u32,
    /// The vehicle needs the point's lease once no more steps than this are left.
    pub(super) gate: u32,
    /// The vehicle keeps the last point's lease while more steps than this are left.
    pub(super) exit: u32,
    pub(super) kind: Kind,
    pub(super) colour: Colour,
    pub(super) state: State,
    pub(super) cargo: u8,
    /// At a stop, the ticks since an item last moved.
    pub(super) idle_ticks: u8,
    /// Whether the vehicle has unloaded anything at this stop.
    pub(super) has_unloaded: bool,
}

impl Trip {
    /// The steps that the vehicle would ask for next: `most`, cut short by the gate or the point.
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
    /// The parts of the lane where the vehicle met a thing, where one was placed since, or where it
    /// never drove.
    pub(super) doubtful: u32,
}

impl Entry {
    pub(super) const BLANK: Self = Self { lane: u32::MAX, entered: u32::MAX, doubtful: u32::MAX };
}

/// Whom a vehicle follows, and what it can tell the one behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Log {
    pub(super) leader: Option<Passage>,
    /// An entry for each of the last lanes, the present lane first.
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
    /// The most ticks that a timer runs for.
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

/// All of one vehicle. Another vehicle's probe reads only what comes before the log, which fits a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(super) struct Vehicle {
    pub(super) position: Position,
    pub(super) step: Step,
    pub(super) timer: Timer,
    pub(super) trip: Trip,
    pub(super) log: Log,
}

impl Vehicle {
    /// One tick of driving or waiting. Says whether the vehicle moved.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> bool {
        let moves = self.timer.steps() > 0;
        self.position = self.position.after(self.step, moves.into());
        self.timer.count_down();
        moves
    }

    /// Gives back the steps that the vehicle is cleared for beyond its present stretch of `period` ticks.
    pub(super) fn cut_short(&mut self, period: u32) {
        if let steps @ 1.. = self.timer.steps() {
            let kept = (steps - 1) % period + 1;
            self.timer = Timer::moving(kept);
            self.trip.left += steps - kept;
        }
    }
}
