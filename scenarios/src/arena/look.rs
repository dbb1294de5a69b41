//! Choosing a target or, with no enemy near, equipment to fetch.

use glam::Vec2;
use swarmbench_kernels::neighbours::NeighbourGrid;

use super::{
    armoury::{Gear, SIGHT},
    body::{Body, NOBODY},
    books::Tally,
    items::{Items, Place},
    stage::{Draw, Stage},
    unit::{self, Stored},
};

/// How near an item or a waypoint a unit must be to have reached it, in tiles.
const REACH: f32 = 1.0;

/// How far from its home an idle unit goes, in sides of a plot.
const ROAMING: f32 = 0.5;

/// What a look leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Order {
    Wait,
    Respawn,
    Attack(u32),
    Walk(Vec2),
    Take(Place),
}

impl Order {
    /// Carries it out, all but the taking of an item.
    #[inline]
    pub(super) fn obey(self, unit: &mut impl Stored, stage: &Stage, id: usize, tally: &mut Tally) {
        let body = unit.body();
        match self {
            Self::Wait => {}
            Self::Respawn => {
                unit::spawn(unit, stage, id);
                tally.respawns += 1;
            }
            Self::Attack(target) => unit.set_body(Body { target, ..body }),
            Self::Walk(goal) => unit.set_body(Body { target: NOBODY, goal, ..body }),
            Self::Take(_) => unit.set_body(Body { target: NOBODY, goal: body.position, ..body }),
        }
    }
}

/// A neighbour grid over some of the units, or some of the drops.
#[derive(Clone, Debug, Default)]
pub(super) struct Radar {
    /// In rising order, so that the grid's ties go to the lowest.
    pub(super) ids: Vec<u32>,
    pub(super) positions: Vec<Vec2>,
    pub(super) grid: NeighbourGrid,
}

impl Radar {
    #[inline]
    fn nearest(&self, centre: Vec2, radius: f32, accept: impl Fn(usize) -> bool) -> Option<u32> {
        let found =
            self.grid.nearest_among(centre, radius, |index| accept(self.ids[index as usize] as usize));
        found.map(|index| self.ids[index as usize])
    }
}

/// All that a unit can see.
#[derive(Clone, Copy, Debug)]
pub(super) struct View<'a> {
    pub(super) stage: &'a Stage,
    pub(super) items: &'a Items,
    pub(super) pads: &'a NeighbourGrid,
    /// At least the living units and the drops that are in sight of whoever looks.
    pub(super) units: &'a Radar,
    pub(super) drops: &'a Radar,
}

impl View<'_> {
    /// What unit `id` does next. The nearest enemy is known to be no farther than `bound`.
    #[inline]
    pub(super) fn order(&self, id: usize, body: &Body, gear: Gear, bound: f32) -> Order {
        let (stage, post) = (self.stage, self.stage.posts[id]);
        if !body.is_alive() {
            return if body.stun == 0 { Order::Respawn } else { Order::Wait };
        }
        let radius = stage.armoury.sight(gear.kit).min(bound);
        if let Some(enemy) =
            self.units.nearest(body.position, radius, |other| stage.posts[other].team != post.team)
        {
            return Order::Attack(enemy);
        }
        let has_reached = |point: Vec2| point.distance_squared(body.position) <= REACH * REACH;
        let item = if stage.is_animal(id) { None } else { self.nearest_wanted(body.position, gear) };
        match item.map(|place| (place, self.items.at(place).position)) {
            Some((place, position)) if has_reached(position) => Order::Take(place),
            Some((_, position)) => Order::Walk(position),
            None if has_reached(body.goal) => {
                Order::Walk(stage.around(post.home, ROAMING, &mut stage.random(Draw::Waypoint, id)))
            }
            None => Order::Walk(body.goal),
        }
    }

    /// A pad goes before a drop that is as near.
    fn nearest_wanted(&self, centre: Vec2, gear: Gear) -> Option<Place> {
        let (Items { pads, drops }, tick) = (self.items, self.stage.tick);
        let wanted = Some(self.stage.armoury.wanted(gear)).filter(|&wanted| wanted != 0)?;
        let pad = self.pads.nearest_among(centre, SIGHT, |pad| pads[pad as usize].on_pad(tick) & wanted != 0);
        let drop = self.drops.nearest(centre, SIGHT, |unit| drops[unit].in_drop(tick) & wanted != 0);
        let places = pad.map(Place::Pad).into_iter().chain(drop.map(Place::Drop));
        places.min_by_key(|&place| self.items.at(place).position.distance_squared(centre).to_bits())
    }
}
