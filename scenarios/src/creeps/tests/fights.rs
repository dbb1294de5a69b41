//! Each fight is staged in one open room, and played by the creeps' own processes.

use super::{NEVER, World};
use crate::creeps::{
    body::Part::{self, *},
    creep::Role::*,
    room::SPAWN_HITS,
    tile::Tile,
    zone::Raid,
};

/// Parts that do nothing, and take damage at its face value.
const DUMMY: &[(Part, u8)] = &[(Carry, 50)];

/// A free tile at `range` from `tile`, towards the middle of its room.
fn at_range(tile: Tile, range: u32) -> Tile {
    Tile::new(tile.room(), if tile.x() < 25 { tile.x() + range } else { tile.x() - range }, tile.y())
}

/// Creep 0 is a raider, and so is its friend 1 if that is put down. Creep 2 is another player's guard.
fn ring() -> World {
    World::open("", 1, &[&[Brawler, Healer], &[Guard]])
}

/// The damage that a dummy takes in one tick from a raider at `range`.
fn damage_dealt(parts: &[(Part, u8)], boost: u8, range: u32) -> u16 {
    let mut world = ring();
    world.pin(0, world.tile(1, 1), parts, boost);
    world.pin(2, world.tile(1 + range, 1), DUMMY, 0);
    world.after(1).wounds(2)
}

/// The hits that a hurt dummy regains in one tick from a friend at `range`.
fn healing_given(parts: &[(Part, u8)], boost: u8, range: u32) -> u16 {
    let mut world = ring();
    world.pin(0, world.tile(1, 1), parts, boost);
    world.pin(1, world.tile(1, 1 + range), DUMMY, 0);
    world.zone().creep_mut(1).body.hits -= 1000;
    1000 - world.after(1).wounds(1)
}

#[test]
fn each_part_has_its_power_and_range_and_boosts_multiply_it() {
    assert_eq!([1, 2].map(|range| damage_dealt(&[(Attack, 2)], 0, range)), [60, 0]);
    assert_eq!([1, 3, 4].map(|range| damage_dealt(&[(Ranged, 2)], 0, range)), [20, 20, 0]);
    assert_eq!([1, 2, 3, 4].map(|range| healing_given(&[(Heal, 2)], 0, range)), [24, 8, 8, 0]);
    assert_eq!([1, 2, 3].map(|boost| damage_dealt(&[(Attack, 1), (Ranged, 1)], boost, 1)), [80, 120, 160]);
    assert_eq!(
        [1, 2, 3].map(|boost| [1, 3].map(|range| healing_given(&[(Heal, 1)], boost, range))),
        [[24, 8], [36, 12], [48, 16]]
    );
}

#[test]
fn boosted_tough_parts_soften_blows_while_they_last() {
    let taken = |tough, boost| {
        let mut world = ring();
        world.pin(0, world.tile(1, 1), &[(Attack, 10)], 0);
        world.pin(2, world.tile(2, 1), &[(Tough, tough), (Move, 10)], boost);
        world.after(1).wounds(2)
    };
    assert_eq!([0, 1, 2, 3].map(|boost| taken(5, boost)), [300, 210, 150, 90]);
    // One part at a half soaks up 200 of the 300, and the rest comes through.
    assert_eq!(taken(1, 2), 200);
}

#[test]
fn death_is_judged_after_both_damage_and_healing() {
    let survives = |heal_parts| {
        let mut world = ring();
        world.pin(0, world.tile(2, 1), &[(Carry, 1)], 0);
        world.zone().creep_mut(0).body.hits = 60;
        world.pin(1, world.tile(1, 1), &[(Heal, heal_parts)], 0);
        world.pin(2, world.tile(3, 1), &[(Attack, 4)], 0);
        world.after(1).is_alive(0)
    };
    assert_eq!([5, 6].map(survives), [false, true]);

    let mut world = ring();
    world.pin(0, world.tile(1, 1), &[(Attack, 1)], 3);
    world.pin(2, world.tile(2, 1), &[(Attack, 1)], 3);
    assert_eq!(world.after(1).counters().creeps_killed, 2, "the first to strike is not spared");
}

#[test]
fn healing_cancels_the_melee_attack_and_ranged_healing_cancels_both() {
    let damage_and_healing = |patient_range: u32| {
        let mut world = ring();
        world.pin(0, world.tile(1, 1), &[(Attack, 1), (Ranged, 1), (Heal, 1)], 0);
        world.pin(1, world.tile(1, 1 + patient_range), DUMMY, 0);
        world.zone().creep_mut(1).body.hits -= 100;
        world.pin(2, world.tile(2, 1), DUMMY, 0);
        let world = world.after(1);
        (world.wounds(2), 100 - world.wounds(1))
    };
    assert_eq!([4, 1, 3].map(damage_and_healing), [(40, 0), (10, 12), (0, 4)]);
}

#[test]
fn a_pure_ranger_beats_a_self_healing_melee_attacker_of_equal_size() {
    let duel = |melee: &[(Part, u8)]| {
        let mut world = ring();
        world.pin(0, world.tile(1, 1), melee, 0);
        world.pin(2, world.tile(12, 1), &[(Ranged, 10), (Move, 10)], 0);
        // Both close in. Whoever loses their weapons is held on the field.
        [0, 2].into_iter().for_each(|id| world.zone().creep_mut(id).thinks_at = 0);
        let mut world = world.until(|world| world.place(0)[0].abs_diff(world.place(2)[0]) == 1);
        [0, 2].into_iter().for_each(|id| world.zone().creep_mut(id).thinks_at = NEVER);
        world.until(|world| world.counters().creeps_killed > 0)
    };
    let world = duel(&[(Attack, 7), (Move, 10), (Heal, 3)]);
    assert_eq!((world.is_alive(0), world.is_alive(2), world.wounds(2)), (false, true, 0));
    let world = duel(&[(Attack, 10), (Move, 10)]);
    assert_eq!((world.is_alive(0), world.is_alive(2)), (true, false), "it wins if it does not stop to heal");
}

/// Player 1 has a base in the only room. Creep 0 is a brawler and creep 1 a breaker.
fn siege(preset: &str) -> World {
    let mut world = World::open(preset, 1, &[&[Brawler, Breaker], &[]]);
    world.zone().add_base(1, 0);
    world
}

#[test]
fn a_tower_deals_600_within_range_5_and_150_from_20() {
    let damage = |range| {
        let mut world = siege("");
        world.pin(0, at_range(world.sites(0).tower, range), DUMMY, 0);
        world.after(1).wounds(0)
    };
    assert_eq!([1, 5, 6, 10, 19, 20, 23].map(damage), [600, 600, 570, 450, 180, 150, 150]);
}

#[test]
fn a_boosted_healer_outheals_a_tower_at_close_range() {
    let under_fire = |boost| {
        let mut world = siege("");
        world.pin(0, at_range(world.sites(0).tower, 2), &[(Move, 15), (Heal, 15)], boost);
        world.after(200)
    };
    assert!(!under_fire(0).is_alive(0));
    let world = under_fire(3);
    assert!(world.is_alive(0) && world.wounds(0) <= 600);
}

impl World {
    /// Puts a brawler that outlasts the tower next to the spawn, which it hits for 120 a tick.
    fn storm(&mut self) {
        self.pin(0, at_range(self.sites(0).spawn, 1), &[(Tough, 20), (Ranged, 3), (Heal, 20)], 3);
    }

    /// Makes the spawn whole, and gives the damage that it takes in the next tick.
    fn spawn_damage(mut self) -> (u16, Self) {
        self.zone().rooms[0].spawn_hits = SPAWN_HITS;
        let world = self.after(1);
        (SPAWN_HITS - world.zones[0].rooms[0].spawn_hits, world)
    }

    /// Moves the clock on to `tick`, with nothing happening meanwhile.
    fn at_tick(mut self, tick: u32) -> Self {
        self.zone().now = tick;
        self
    }
}

#[test]
fn safe_mode_stops_hostile_action_for_20_000_ticks_and_cools_down_for_50_000() {
    let mut world = siege("");
    world.storm();
    let world = world.until(|world| world.counters().safe_modes == 1);
    let called_at = world.now() - 1;
    assert_eq!(called_at, 1, "on the tick after the first blow");

    // The raider cannot even heal itself, and the tower goes on.
    let (damage, barred) = world.clone().spawn_damage();
    assert!(damage == 0 && barred.wounds(0) > world.wounds(0));
    assert!(!barred.after(30).is_alive(0));

    let (in_the_last_tick, world) = world.at_tick(called_at + 20_000).spawn_damage();
    let (afterwards, world) = world.spawn_damage();
    assert_eq!((in_the_last_tick, afterwards), (0, 115));

    let world = world.at_tick(called_at + 49_999).after(1);
    assert_eq!([world.counters().safe_modes, world.after(1).counters().safe_modes], [1, 2]);
}

#[test]
fn an_attack_on_the_controller_from_range_1_blocks_safe_mode_for_1000_ticks() {
    let attacked_from = |range| {
        let mut world = siege("ramparts = false");
        world.pin(1, at_range(world.sites(0).controller, range), &[(Carry, 40), (Claim, 1)], 0);
        let mut world = world.after(1);
        world.zone().carry_out(crate::creeps::intents::Intent::Retire(1));
        world.storm();
        world.after(5)
    };
    assert_eq!(attacked_from(2).counters().safe_modes, 1);
    let world = attacked_from(1).at_tick(1000).after(1);
    assert_eq!((world.counters().controller_attacks, world.counters().safe_modes), (1, 0));
    assert_eq!(world.after(1).counters().safe_modes, 1);
}

#[test]
fn ramparts_keep_the_breaker_from_the_controller_and_so_save_the_spawn() {
    let raided = |preset| {
        let mut world = siege(preset);
        let controller = world.sites(0).controller;
        world.pin(1, at_range(controller, 6), &[(Tough, 20), (Claim, 1), (Move, 14), (Heal, 15)], 3);
        world.zone().creep_mut(1).thinks_at = 0;
        world.zone().players[0].raid = Some(Raid { room: 0, called_off_at: NEVER });
        let mut world = world.after(40);
        let range = world.zones[0].creep(1).tile.range(controller);
        world.storm();
        let counters = world.after(100).counters();
        (range, counters.controller_attacks, counters.safe_modes, counters.spawns_razed)
    };
    assert_eq!(raided("ramparts = true"), (2, 0, 1, 0));
    assert_eq!(raided("ramparts = false"), (1, 1, 0, 1));
}

#[test]
fn only_its_owner_can_step_on_a_rampart() {
    let gets_there = |id| {
        let mut world = World::open("", 1, &[&[Scout], &[Scout]]);
        world.zone().add_base(1, 0);
        let controller = world.sites(0).controller;
        world.enlist(id, at_range(controller, 2), 100);
        world.send(id, at_range(controller, 1));
        world.after(2).counters().trips_completed == 1
    };
    assert_eq!([0, 1].map(gets_there), [false, true]);
}

#[test]
fn the_raider_sends_boosted_creeps_once_it_sees_a_spawn() {
    let mut world = World::open("safe-mode = false", 3, &[&[Scout, Brawler, Brawler, Healer], &[]]);
    let home = world.tile(0, 0).room();
    let prey = world.tile(100, 0).room();
    world.zone().add_base(0, home);
    world.zone().add_base(1, prey);
    (1..4).for_each(|id| world.zone().creep_mut(id).until = 0);
    let mut world = world.after(200);
    assert_eq!((world.counters().raids, world.counters().creeps_spawned), (0, 0));
    assert!(world.counters().blind_lookups > 0);

    world.pin(0, world.tile(101, 1), &[(Move, 1)], 0);
    let world = world.until(|world| (1..4).all(|id| world.is_alive(id)));
    assert_eq!(world.zones[0].creep(1).body.power(Attack, 30), 15 * 30 * 3);
    let world = world.until(|world| world.counters().spawns_razed == 1);
    assert_eq!((world.counters().raids, world.zones[0].room(prey).spawn_hits), (1, 0));
}
