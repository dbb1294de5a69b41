//! What every unit does in every tick: count down, aim, turn and move.
//!
//! Each choice here is between two values that are already known, so a loop over these functions
//! compiles to vector code.

use glam::{Vec2, vec2};

use super::ability_row::{Effect, FULL_RESOURCES};

/// The target of a unit that has none.
pub(super) const NOBODY: u32 = u32::MAX;

/// The position of a destroyed unit. No other position has a negative `x`.
pub(super) const GONE: Vec2 = Vec2::NEG_ONE;

/// Speeds, in tiles a tick. Backing off is slower, so that a sword catches up with a rifle.
const BOT_SPEED: f32 = 0.08;
const ANIMAL_SPEED: f32 = 0.1;
const BACKING_SPEED: f32 = 0.04;

/// The cosine and sine of 6°, the most that a unit turns in a tick.
const TURN: Vec2 = vec2(0.994_521_9, 0.104_528_464);

/// The comfortable part of a range, as shares of the way from its least to its greatest.
const COMFORT: [f32; 2] = [0.5, 0.8];

/// Nearer than this, in tiles, a point has no direction.
const ON_THE_SPOT: f32 = 1e-6;

/// The ticks in which a unit gets back one point of stamina.
const REST_TICKS: u64 = 4;

/// A unit without its gear. Times are the ticks that are left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Body {
    pub(super) position: Vec2,
    /// A vector of length 1.
    pub(super) heading: Vec2,
    /// Where the unit is going: to its target, to an item or to a waypoint.
    pub(super) goal: Vec2,
    pub(super) target: u32,
    pub(super) health: u16,
    /// The ticks of stun left. A destroyed unit counts down here until it may respawn.
    pub(super) stun: u16,
    /// The ticks until the unit's last ability is done.
    pub(super) busy: u16,
    /// The [`Effect::boost`] of that ability.
    pub(super) boost: u16,
    /// The main ability of the unit's last decision.
    pub(super) main: i8,
}

/// How a unit stands to its goal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    /// The direction to the goal, of length 1.
    pub(super) way: Vec2,
    pub(super) distance: f32,
    /// The cosine of the angle between the heading and the way.
    pub(super) facing: f32,
}

impl Body {
    /// A destroyed unit that may respawn at once.
    pub(super) const ABSENT: Self = Self {
        position: GONE,
        heading: Vec2::X,
        goal: GONE,
        target: NOBODY,
        health: 0,
        stun: 0,
        busy: 0,
        boost: 0,
        main: -1,
    };

    #[inline(always)]
    pub(super) fn is_alive(&self) -> bool {
        self.health > 0
    }

    #[inline(always)]
    pub(super) fn has_target(&self) -> bool {
        self.target != NOBODY
    }

    #[inline(always)]
    pub(super) fn is_deciding(&self) -> bool {
        self.has_target() & (self.stun == 0) & (self.busy == 0)
    }

    /// Begins a tick. `seen` is where the unit's target is, and means nothing if it has none.
    #[inline(always)]
    pub(super) fn aim(&mut self, seen: Vec2) -> Aim {
        self.busy = self.busy.saturating_sub(1);
        self.boost = if self.busy > 0 { self.boost } else { 0 };
        let sees = self.has_target() & (seen.x >= 0.0);
        self.target = if sees { self.target } else { NOBODY };
        self.goal = either(sees, seen, self.goal);

        let offset = self.goal - self.position;
        let distance = offset.length();
        let way = either(distance > ON_THE_SPOT, offset * (1.0 / most(distance, ON_THE_SPOT)), self.heading);
        Aim { way, distance, facing: least(most(self.heading.dot(way), -1.0), 1.0) }
    }

    /// Whether the unit has a target within `range`.
    #[inline(always)]
    pub(super) fn is_engaged(&self, aim: Aim, [min, max]: [f32; 2]) -> bool {
        self.has_target() & (min <= aim.distance) & (aim.distance <= max)
    }

    /// Ends a tick: turns to the goal, and walks to it or into the comfortable part of the main
    /// ability's range.
    #[inline(always)]
    pub(super) fn steer(&mut self, aim: Aim, [min, max]: [f32; 2], is_animal: bool, walls: Vec2) {
        let [min, width] = if self.has_target() { [min, max - min] } else { [0.0; 2] };
        let near = min + COMFORT[0] * width;
        let far = min + COMFORT[1] * width;
        let boost = f32::from(if self.has_target() { self.boost } else { 0 }) * Effect::BOOST_STEP;
        let speed = most(if is_animal { ANIMAL_SPEED } else { BOT_SPEED }, boost);
        let step = least(most(aim.distance - 0.5 * (near + far), -BACKING_SPEED), speed);
        let moved = self.position + aim.way * step;
        let moved = vec2(least(most(moved.x, 0.0), walls.x), least(most(moved.y, 0.0), walls.y));

        let turn = vec2(TURN.x, if self.heading.perp_dot(aim.way) < 0.0 { -TURN.y } else { TURN.y });
        let turned = either(aim.facing >= TURN.x, aim.way, turn.rotate(self.heading));

        let is_free = self.is_alive() & (self.stun == 0);
        self.position =
            either(is_free & ((aim.distance < near) | (aim.distance > far)), moved, self.position);
        self.heading = either(is_free, turned, self.heading);
        self.stun = self.stun.saturating_sub(1);
    }
}

/// `stamina` after `tick`'s rest.
#[inline(always)]
pub(super) fn rested(stamina: u16, tick: u64) -> u16 {
    stamina.saturating_add(tick.is_multiple_of(REST_TICKS).into()).min(FULL_RESOURCES.stamina)
}

#[inline(always)]
fn either(condition: bool, yes: Vec2, no: Vec2) -> Vec2 {
    vec2(if condition { yes.x } else { no.x }, if condition { yes.y } else { no.y })
}

/// The lesser number. Unlike `f32::min`, this is one instruction, and has one answer for zeros of
/// either sign.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
