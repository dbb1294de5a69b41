//! Staged fights for each rule, presets, and properties of generated worlds.

mod equipment;
mod fights;
mod generated;
mod presets;

use glam::{Vec2, vec2};
use swarmbench_engine::Phases;
use swarmbench_kernels::ability::{self, Mask, Temperament};

use super::{
    ability_row::FULL_RESOURCES,
    ability_table::Gear,
    body::Body,
    counters::Counters,
    metrics,
    reference::Reference,
    tuned::Tuned,
    typical::Typical,
    unit::{Unit, UnitStorage},
    world::Arena,
};
use crate::scenario::{Scenario, Setup, Stepper, testing::*};

const SWORD: Mask = 1;
const CHARGE: Mask = 2;
const SHARD_RIFLE: Mask = 4;
const LASER_RIFLE: Mask = 8;
const THROWER: Mask = 16;
const BITE: Mask = 32;

const MELEE: Temperament = Temperament::new(false, false);
const RANGED: Temperament = Temperament::new(true, false);
const ELITE: Temperament = Temperament::new(false, true);

/// The ids of two red bots, a blue one and an animal.
const RED: usize = 0;
const BLUE: usize = 1;
const OTHER_RED: usize = 2;
const ANIMAL: usize = 32;

/// Longer than any test, as a stun or as the wait for a respawn.
const FOREVER: u16 = 50_000;

/// More than any test's damage.
const TOUGH: u16 = 60_000;

fn setup(size: usize, seed: u64) -> Setup {
    Setup::new::<Arena>(size, seed).unwrap()
}

/// One plot with bare pads, from which every unit is away.
fn empty(preset: &str) -> Arena {
    let mut world = Arena::new(&setup(32, 1).with_preset(preset).unwrap()).unwrap();
    for unit in &mut world.units {
        unit.set_body(Body { stun: FOREVER, ..Body::ABSENT });
        unit.set_gear(Gear { kit: 0, resources: FULL_RESOURCES });
    }
    world.items.pads.iter_mut().for_each(|pad| pad.kit = 0);
    world
}

/// So many tiles along a line through the plot.
fn at(tiles: f32) -> Vec2 {
    vec2(10.0 + tiles, 28.0)
}

/// What one unit fired in one tick.
#[derive(Clone, Copy, Debug)]
struct Use {
    tick: u64,
    fired: Mask,
    /// The distance to the unit's target.
    distance: f32,
}

impl Arena {
    /// Brings unit `id` in, facing along the line, with `pickups` besides what it is born with.
    fn enter(&mut self, id: usize, tiles: f32, temperament: Temperament, pickups: Mask) -> &mut Unit {
        let mut unit = Unit::new(&self.context, id);
        unit.body.position = at(tiles);
        unit.body.goal = at(tiles);
        unit.body.heading = Vec2::X;
        unit.ability_state.temperament = temperament;
        unit.set_gear(Gear { kit: unit.gear().kit | pickups, resources: FULL_RESOURCES });
        self.units[id] = unit;
        self.counters = Counters::new(metrics::equipment(self), metrics::destroyed(self));
        &mut self.units[id]
    }

    /// Brings in a blue bot that does nothing and outlasts the test, as the target of `attacker`.
    fn enter_dummy(&mut self, tiles: f32, attacker: usize) {
        let body = &mut self.enter(BLUE, tiles, MELEE, 0).body;
        body.health = TOUGH;
        body.stun = FOREVER;
        self.units[attacker].body.target = BLUE as u32;
    }

    /// So many ticks later, as all variants agree.
    fn after(&self, ticks: usize) -> Self {
        let expected = ticked::<_, Reference>(self.clone(), ticks);
        assert_same(&expected, &ticked::<_, Typical>(self.clone(), ticks));
        assert_same(&expected, &ticked::<_, Tuned>(self.clone(), ticks));
        expected
    }

    /// As [`Self::after`], with all that unit `id` fired, which shows as cooldowns that rose.
    fn watch(&self, id: usize, ticks: usize) -> (Self, Vec<Use>) {
        let mut stepper = Tuned::load(self.clone());
        let mut before = self.clone();
        let mut uses = Vec::new();
        for _ in 0..ticks {
            stepper.tick(Phases::default());
            let world = stepper.world();
            let old = &before.units[id];
            let new = &world.units[id];
            let was = |row| {
                old.ability_state
                    .abilities
                    .iter()
                    .find(|held| held.row == row)
                    .map_or(0, |held| held.cooldown)
            };
            let risen = new.ability_state.abilities.iter().filter(|held| held.cooldown > was(held.row));
            let fired = risen.fold(0, |mask, held| mask | 1 << held.row);
            if fired != 0 {
                let distance = old.body.position.distance(new.body.goal);
                uses.push(Use { tick: before.context.tick, fired, distance });
            }
            before = world;
        }
        assert_same(&ticked::<_, Reference>(self.clone(), ticks), &before);
        (before, uses)
    }

    fn distance(&self, one: usize, other: usize) -> f32 {
        self.units[one].body.position.distance(self.units[other].body.position)
    }
}

/// A letter for each ability that was used, in order.
fn spelled(uses: &[Use]) -> String {
    uses.iter().flat_map(|one| ability::rows(one.fired)).map(|row| char::from(b"scrltb"[row])).collect()
}

/// The ticks from each use of `ability` to its next.
fn gaps(uses: &[Use], ability: Mask) -> Vec<u64> {
    let ticks: Vec<_> = uses.iter().filter(|one| one.fired & ability != 0).map(|one| one.tick).collect();
    ticks.windows(2).map(|pair| pair[1] - pair[0]).collect()
}
