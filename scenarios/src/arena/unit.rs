//! A unit in its plainest form, and its birth in any form.

use glam::{Vec2, vec2};
use swarmbench_kernels::ability::{self, Held, Temperament};

use super::{
    ability_row::FULL_RESOURCES,
    ability_table::Gear,
    body::{self, Body},
    context::{Context, Stream},
};

const BOT_HEALTH: u16 = 240;
const ANIMAL_HEALTH: u16 = 120;

/// How far from its home a unit is born, in sides of a plot.
const BIRTH_SPREAD: f32 = 0.08;

/// One unit in some storage. The rules for rare events are written against it.
pub(super) trait UnitStorage {
    fn body(&self) -> Body;
    fn set_body(&mut self, body: Body);
    fn gear(&self) -> Gear;
    /// An ability that stays keeps its cooldown, and one that comes is ready.
    fn set_gear(&mut self, gear: Gear);
}

#[derive(Clone, Debug)]
pub(super) struct Unit {
    pub(super) body: Body,
    /// The unit as the `ability` kernel sees it. Its distance and facing are set before each decision,
    /// and are no part of the world.
    pub(super) ability_state: ability::Unit,
}

impl Unit {
    /// Unit `id` at the start of its first life.
    pub(super) fn new(context: &Context, id: usize) -> Self {
        let mut random = context.random(Stream::Temperament, id);
        let shares = context.parameters;
        let temperament = match context.is_animal(id) {
            true => Temperament::default(),
            false => {
                Temperament::new(random.unit() < shares.ranged_share, random.unit() < shares.elite_share)
            }
        };
        let mut unit = Self {
            body: Body::ABSENT,
            ability_state: ability::Unit::new(temperament, FULL_RESOURCES, Vec::new()),
        };
        spawn(&mut unit, context, id);
        unit
    }

    /// Lets `tick` pass for its stamina and its cooldowns.
    #[inline]
    pub(super) fn count_down(&mut self, tick: u64) {
        let ability::Unit { resources, abilities, .. } = &mut self.ability_state;
        resources.stamina = body::rested(resources.stamina, tick);
        abilities.iter_mut().for_each(|held| held.cooldown = held.cooldown.saturating_sub(1));
    }
}

impl UnitStorage for Unit {
    fn body(&self) -> Body {
        self.body
    }

    fn set_body(&mut self, body: Body) {
        self.body = body;
    }

    fn gear(&self) -> Gear {
        Gear { kit: self.ability_state.equipment(), resources: self.ability_state.resources }
    }

    fn set_gear(&mut self, gear: Gear) {
        let new = gear.kit & !self.ability_state.equipment();
        let list = &mut self.ability_state.abilities;
        list.retain(|held| gear.kit >> held.row & 1 != 0);
        list.extend(ability::rows(new).map(|row| Held::new(row as u8, 0)));
        list.sort_unstable_by_key(|held| held.row);
        self.ability_state.resources = gear.resources;
    }
}

/// The health that unit `id` is born with.
pub(super) fn full_health(context: &Context, id: usize) -> u16 {
    if context.is_animal(id) { ANIMAL_HEALTH } else { BOT_HEALTH }
}

/// Brings a unit that holds nothing to life near its home.
pub(super) fn spawn(unit: &mut impl UnitStorage, context: &Context, id: usize) {
    let mut random = context.random(Stream::Birth, id);
    let position = context.around(context.spawn_points[id].home, BIRTH_SPREAD, &mut random);
    let heading = (vec2(random.unit() as f32, random.unit() as f32) - 0.5).normalize_or(Vec2::X);
    unit.set_body(Body {
        position,
        heading,
        goal: position,
        health: full_health(context, id),
        ..Body::ABSENT
    });
    let kit =
        if context.is_animal(id) { context.ability_table.animal_kit } else { context.ability_table.bot_kit };
    unit.set_gear(Gear { kit, resources: FULL_RESOURCES });
}
