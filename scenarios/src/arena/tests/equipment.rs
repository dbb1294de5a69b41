//! Pads, slots and drops.

use super::*;
use crate::arena::items::Item;

fn with_pad(mut world: Arena, tiles: f32, kit: Mask) -> Arena {
    world.items.pads[0] = Item { position: at(tiles), kit, since: 0 };
    world
}

#[test]
fn an_energy_thrower_that_was_picked_up_gets_fired_by_every_kind_of_bot() {
    for (temperament, rifle) in
        [(MELEE, 0), (MELEE, SHARD_RIFLE), (RANGED, LASER_RIFLE), (ELITE, SHARD_RIFLE)]
    {
        let mut world = with_pad(empty(""), 5.0, THROWER);
        world.enter(RED, 0.0, temperament, rifle);
        let mut world = world.after(100);
        assert_eq!((world.metric("pickups"), world.units[RED].gear().kit & THROWER), (1.0, THROWER));

        world.enter_dummy(19.0, RED);
        let (world, uses) = world.watch(RED, 700);
        assert_eq!([world.metric("uses_energy_thrower"), world.metric("stuns")], [4.0; 2], "{uses:?}");
        assert_eq!(world.units[RED].body.main, if temperament == RANGED { 3 } else { 0 });
    }
}

#[test]
fn equipment_is_fetched_only_by_bots_with_no_enemy_near() {
    let pickups = |id: usize, has_enemy: bool| {
        let mut world = with_pad(empty(""), 3.0, SHARD_RIFLE);
        world.enter(id, 0.0, MELEE, 0);
        if has_enemy {
            world.enter_dummy(4.0, id);
        }
        world.after(200).metric("pickups")
    };
    assert_eq!([pickups(RED, false), pickups(RED, true), pickups(ANIMAL, false)], [1.0, 0.0, 0.0]);
}

#[test]
fn the_rifles_share_a_slot_and_only_an_empty_one_is_given_up() {
    let gear = |rounds| {
        let mut world = with_pad(empty(""), 0.5, LASER_RIFLE);
        world.enter(RED, 0.0, RANGED, SHARD_RIFLE).ability_state.resources.ammunition = rounds;
        let world = world.after(1);
        assert_eq!(world.validate(), Ok(()));
        (world.units[RED].gear().kit & !(SWORD | CHARGE), world.units[RED].ability_state.resources.ammunition)
    };
    assert_eq!([gear(1), gear(0)], [(SHARD_RIFLE, 1), (LASER_RIFLE, 40)]);
}

#[test]
fn a_pad_serves_one_bot_and_refills_after_its_wait() {
    let mut world = with_pad(empty("pickup-respawn = 50"), 0.5, THROWER);
    world.enter(RED, 0.0, MELEE, 0);
    world.enter(OTHER_RED, 0.5, MELEE, 0);
    let offer = |ticks| {
        let world = world.after(ticks);
        (world.metric("pickups"), world.items.pads[0].on_pad(world.context.tick).count_ones())
    };
    assert_eq!([offer(1), offer(49), offer(50)], [(1.0, 0), (1.0, 0), (1.0, 1)]);
}

#[test]
fn a_destroyed_bot_drops_what_it_picked_up_for_others_to_take() {
    let mut world = empty("");
    world.enter(RED, 0.0, MELEE, 0).body.target = BLUE as u32;
    world.enter(BLUE, 1.5, MELEE, LASER_RIFLE | THROWER).body.health = 1;
    let fallen = world.after(1);
    assert_eq!(
        (fallen.items.drops[BLUE].kit, fallen.items.drops[BLUE].position),
        (LASER_RIFLE | THROWER, at(1.5))
    );
    let looted = fallen.after(100);
    let kits = [RED, BLUE].map(|id| looted.units[id].gear().kit);
    assert_eq!(kits, [SWORD | CHARGE | LASER_RIFLE | THROWER, SWORD | CHARGE]);
    assert_eq!((looted.metric("pickups_from_drops"), looted.validate()), (2.0, Ok(())));

    let mut expired = fallen;
    expired.context.tick += 900;
    assert_eq!(expired.after(100).metric("pickups"), 0.0);
}

#[test]
fn a_broken_invariant_is_noticed_and_changes_the_checksum() {
    let mut world = empty("");
    world.enter(RED, 0.0, MELEE, SHARD_RIFLE);
    assert_eq!(world.validate(), Ok(()));
    let breaks = |message: &str, change: &dyn Fn(&mut Arena)| {
        let mut broken = world.clone();
        change(&mut broken);
        assert!(broken.validate().unwrap_err().contains(message), "{message}");
        assert_ne!(broken.checksum(), world.checksum(), "{message}");
    };
    let holds =
        |kit| move |world: &mut Arena| world.units[RED].set_gear(Gear { kit, resources: FULL_RESOURCES });
    breaks("pieces of equipment", &holds(SWORD | CHARGE));
    breaks("in one slot", &holds(SWORD | CHARGE | SHARD_RIFLE | LASER_RIFLE));
    breaks("wrong abilities", &holds(SWORD | CHARGE | SHARD_RIFLE | BITE));
    breaks("were killed", &|world| world.counters.counts.respawns += 1);
    breaks("no enemy", &|world| world.units[RED].body.target = OTHER_RED as u32);
    breaks("outside the walls", &|world| world.units[RED].body.position.x = 1000.0);
    breaks("more than it was born with", &|world| world.units[RED].ability_state.resources.mana += 1);
    breaks("not gone", &|world| world.units[RED].body.health = 0);
}
