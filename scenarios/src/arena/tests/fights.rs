//! Deciding, moving and hitting.

use super::*;

#[test]
fn in_a_duel_a_melee_bot_charges_shoots_and_then_mixes_sword_and_stuns() {
    let mut world = empty("");
    world.enter(RED, 0.0, MELEE, SHARD_RIFLE | THROWER).body.health = TOUGH;
    let foe = &mut world.enter(BLUE, 14.5, RANGED, LASER_RIFLE).body;
    foe.health = TOUGH;
    foe.heading = -Vec2::X;
    let (world, uses) = world.watch(RED, 1200);

    let sequence = spelled(&uses);
    let (approach, melee) = sequence.split_at(sequence.find('s').unwrap());
    assert!(approach.starts_with('c') && sequence.matches('c').count() == 1, "{sequence}");
    assert!(approach.matches('r').count() >= 2 && !melee.contains('r'), "{sequence}");
    assert!(melee.matches("sts").count() >= 3 && sequence.matches('t').count() == 4, "{sequence}");
    assert!(melee.ends_with("ssssssss") && uses.iter().all(|one| one.fired.is_power_of_two()), "{sequence}");
    assert_eq!((world.units[RED].ability_state.resources.mana, world.metric("stuns")), (0, 4.0));
    assert!(world.units[RED].ability_state.resources.ammunition > 30, "it stopped shooting by choice");
}

#[test]
fn an_animal_runs_in_and_bites_and_has_nothing_else() {
    let mut world = empty("");
    assert_eq!(world.enter(ANIMAL, 0.0, MELEE, 0).gear().kit, BITE);
    world.enter_dummy(12.0, ANIMAL);
    let (world, uses) = world.watch(ANIMAL, 600);
    assert!(uses.len() >= 9 && uses.iter().all(|one| one.fired == BITE && one.distance <= 1.5), "{uses:?}");
    assert_eq!(usize::from(TOUGH - world.units[BLUE].body.health), 8 * uses.len());
    assert_eq!(world.metric("uses_bite"), uses.len() as f64);
}

#[test]
fn a_bot_out_of_ammunition_turns_to_its_sword() {
    let mut world = empty("");
    world.enter(RED, 0.0, RANGED, LASER_RIFLE).ability_state.resources.ammunition = 7;
    world.enter_dummy(9.0, RED);
    let (world, uses) = world.watch(RED, 500);
    assert!(spelled(&uses).starts_with("lllcsss"), "{uses:?}");
    assert!(uses[..3].iter().all(|one| one.distance == 9.0), "it stands while it shoots");
    assert_eq!((world.units[RED].ability_state.resources.ammunition, world.units[RED].body.main), (1, 0));
}

#[test]
fn an_elite_beats_an_ordinary_bot_with_the_same_kit_on_either_side() {
    for (elite, ordinary) in [(RED, BLUE), (BLUE, RED)] {
        let mut world = empty("");
        world.enter(elite, 0.0, ELITE, SHARD_RIFLE | THROWER).body.target = ordinary as u32;
        let body = &mut world.enter(ordinary, 12.0, MELEE, SHARD_RIFLE | THROWER).body;
        body.target = elite as u32;
        body.heading = -Vec2::X;
        let ticks =
            (1..60).map(|tens| 10 * tens).find(|&ticks| world.after(ticks).metric("kills") > 0.0).unwrap();
        let (end, all_at_once) = world.watch(elite, ticks);
        let (_, one_by_one) = world.watch(ordinary, ticks);
        assert_eq!(
            [end.metric("kills_per_elite") > 0.0, end.metric("kills_per_ordinary") > 0.0],
            [true, false]
        );
        assert!(all_at_once.iter().any(|one| one.fired.count_ones() > 1));
        assert!(all_at_once.iter().any(|one| one.fired & SHARD_RIFLE != 0 && one.distance <= 2.0));
        assert!(one_by_one.iter().all(|one| one.fired.is_power_of_two()));
        assert!(one_by_one.iter().all(|one| one.fired != SHARD_RIFLE || one.distance > 2.0));
    }
}

#[test]
fn only_an_ordinary_bot_leaves_a_random_delay() {
    let slashes = |temperament, preset| {
        let mut world = empty(preset);
        world.enter(RED, 0.0, temperament, 0);
        world.enter_dummy(1.5, RED);
        gaps(&world.watch(RED, 500).1, SWORD)
    };
    let delayed = slashes(MELEE, "");
    assert!(delayed.iter().all(|gap| (30..=45).contains(gap)), "{delayed:?}");
    assert!(delayed.iter().any(|&gap| gap != delayed[0]), "{delayed:?}");
    assert_eq!([slashes(ELITE, ""), slashes(MELEE, "reaction-delay = 0")], [[30; 16]; 2]);
}

#[test]
fn a_tired_bot_slashes_as_fast_as_its_stamina_returns() {
    let mut world = empty("");
    world.enter(RED, 0.0, ELITE, 0).ability_state.resources.stamina = 0;
    world.enter_dummy(1.5, RED);
    assert_eq!(gaps(&world.watch(RED, 250).1, SWORD), [48; 4]);
}

#[test]
fn movement_follows_the_main_ability_alone() {
    let rest = |temperament, pickups, start: f32| {
        let mut world = empty("");
        world.enter(RED, 10.0, temperament, pickups);
        world.enter_dummy(10.0 + start, RED);
        let earlier = world.after(200);
        let later = world.after(300);
        assert_eq!(earlier.units[RED].body.position, later.units[RED].body.position);
        later.distance(RED, BLUE)
    };
    for start in [0.5, 14.0] {
        assert!((7.0..=10.6).contains(&rest(RANGED, LASER_RIFLE, start)));
        assert!((5.5..=8.2).contains(&rest(RANGED, SHARD_RIFLE | THROWER, start)));
        assert!((1.0..=1.6).contains(&rest(MELEE, LASER_RIFLE | THROWER, start)));
        assert!((1.0..=1.6).contains(&rest(RANGED, THROWER, start)));
    }
}

#[test]
fn a_charge_closes_a_long_distance_fast_and_no_short_one() {
    let covered = |start| {
        let mut world = empty("");
        world.enter(RED, 0.0, MELEE, 0);
        world.enter_dummy(start, RED);
        let (world, uses) = world.watch(RED, 20);
        (uses.iter().any(|one| one.fired == CHARGE), (start - world.distance(RED, BLUE)).round())
    };
    assert_eq!([covered(14.0), covered(7.9)], [(true, 6.0), (false, 2.0)]);
}

#[test]
fn a_bot_must_turn_to_its_target_before_it_fires() {
    let first_shot = |heading| {
        let mut world = empty("");
        world.enter(RED, 0.0, RANGED, LASER_RIFLE).body.heading = heading;
        world.enter_dummy(9.0, RED);
        world.watch(RED, 40).1[0].tick
    };
    // The bot turns 6° a tick, and the rifle reaches 15° to either side.
    assert_eq!([Vec2::X, Vec2::Y, -Vec2::Y, -Vec2::X].map(first_shot), [0, 13, 13, 28]);
}

#[test]
fn a_stunned_bot_neither_moves_nor_turns_nor_fires() {
    let mut world = empty("");
    world.enter(RED, 0.0, MELEE, THROWER).body.target = BLUE as u32;
    world.enter(BLUE, 7.5, MELEE, SHARD_RIFLE).body.heading = -Vec2::X;
    let hit = world.after(1);
    assert_eq!(hit.units[BLUE].body.stun, 40);
    let (recovered, uses) = hit.watch(BLUE, 40);
    let pose = |world: &Arena| (world.units[BLUE].body.position, world.units[BLUE].body.heading);
    assert!(uses.is_empty() && pose(&recovered) == pose(&hit));
    let (later, uses) = recovered.watch(BLUE, 1);
    assert!(spelled(&uses) == "r" && pose(&later) != pose(&hit));
}

#[test]
fn two_bots_can_destroy_each_other_in_one_tick_and_both_come_back_home() {
    let mut world = empty("");
    for (id, tiles, heading) in [(RED, 0.0, Vec2::X), (BLUE, 1.5, -Vec2::X)] {
        let body = &mut world.enter(id, tiles, MELEE, 0).body;
        body.health = 16;
        body.heading = heading;
        body.target = 1 - id as u32;
    }
    let world = world.after(1);
    assert_eq!((world.metric("kills"), world.after(90).metric("respawns")), (2.0, 0.0));
    let back = world.after(90 + 32);
    assert_eq!((back.metric("respawns"), back.validate()), (2.0, Ok(())));
    for id in [RED, BLUE] {
        let Body { position, health, .. } = back.units[id].body;
        assert!(health == 240 && position.distance(back.context.spawn_points[id].home) < 9.0);
    }
}

#[test]
fn two_killing_blows_are_one_kill_for_the_lower_id() {
    let mut world = empty("");
    world.enter(RED, 0.0, MELEE, 0).body.target = BLUE as u32;
    world.enter(OTHER_RED, 0.1, ELITE, 0).body.target = BLUE as u32;
    world.enter(BLUE, 1.5, MELEE, 0).body.health = 16;
    let world = world.after(1);
    assert_eq!(["uses_sword", "kills", "kills_per_elite"].map(|name| world.metric(name)), [2.0, 1.0, 0.0]);
}

#[test]
fn the_nearest_enemy_in_sight_is_the_target_and_never_a_friend() {
    let target = |blue: f32, animal: f32| {
        let mut world = empty("");
        for (id, tiles) in [(RED, 0.0), (OTHER_RED, 1.0), (BLUE, blue), (ANIMAL, animal)] {
            world.enter(id, tiles, MELEE, 0);
        }
        Some(world.after(1).units[RED].body).filter(Body::has_target).map(|body| body.target as usize)
    };
    assert_eq!([target(5.0, 6.0), target(6.0, 5.0), target(5.0, -5.0)], [BLUE, ANIMAL, BLUE].map(Some));
    assert_eq!([target(15.0, 20.0), target(15.1, 20.0)], [Some(BLUE), None]);
}
