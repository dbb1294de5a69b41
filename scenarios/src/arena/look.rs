//! Choosing a target or, with no enemy near, equipment to fetch.

use glam::Vec2;

use super::{
    body::{Body, NOBODY},
    context::{Context, Stream},
    counters::Counts,
    items::{Items, Place},
    unit::{self, UnitStorage},
};

/// How near an item or a waypoint a unit must be to have reached it, in tiles.
const REACH: f32 = 1.0;

/// How far from its home an idle unit goes, in sides of a plot.
const ROAMING: f32 = 0.5;

/// Tiles by which a box around lookers is widened, which is more than any rounding within the largest world.
pub(super) const SLACK: f32 = 0.0625;

/// What a look leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Intent {
    Wait,
    Respawn,
    Attack(u32),
    Walk(Vec2),
    Take(Place),
}

impl Intent {
    /// Carries the intent out, except for the taking of an item.
    #[inline]
    pub(super) fn apply(
        self,
        unit: &mut impl UnitStorage,
        context: &Context,
        id: usize,
        counts: &mut Counts,
    ) {
        let body = unit.body();
        match self {
            Self::Wait => {}
            Self::Respawn => {
                unit::spawn(unit, context, id);
                counts.respawns += 1;
            }
            Self::Attack(target) => unit.set_body(Body { target, ..body }),
            Self::Walk(goal) => unit.set_body(Body { target: NOBODY, goal, ..body }),
            Self::Take(_) => unit.set_body(Body { target: NOBODY, goal: body.position, ..body }),
        }
    }
}

/// What unit `id` does next. The searches are made only if they are needed.
#[inline(always)]
pub(super) fn intent(
    id: usize,
    body: &Body,
    context: &Context,
    items: &Items,
    nearest_enemy: impl FnOnce() -> Option<u32>,
    nearest_wanted: impl FnOnce() -> Option<Place>,
) -> Intent {
    if !body.is_alive() {
        return if body.stun == 0 { Intent::Respawn } else { Intent::Wait };
    }
    if let Some(enemy) = nearest_enemy() {
        return Intent::Attack(enemy);
    }
    let has_reached = |point: Vec2| point.distance_squared(body.position) <= REACH * REACH;
    let item = if context.is_animal(id) { None } else { nearest_wanted() };
    match item.map(|place| (place, items.at(place).position)) {
        Some((place, position)) if has_reached(position) => Intent::Take(place),
        Some((_, position)) => Intent::Walk(position),
        None if has_reached(body.goal) => {
            let home = context.spawn_points[id].home;
            Intent::Walk(context.around(home, ROAMING, &mut context.random(Stream::Waypoint, id)))
        }
        None => Intent::Walk(body.goal),
    }
}
