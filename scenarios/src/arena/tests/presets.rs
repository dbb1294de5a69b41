//! Abilities that a user defines.

use swarmbench_engine::Random;

use super::*;

fn refusal(preset: &str) -> (usize, String) {
    let fault = setup(10, 1).with_preset(preset).and_then(|setup| Arena::new(&setup)).unwrap_err();
    (fault.line(), fault.to_string())
}

#[test]
fn a_new_row_is_picked_up_fired_and_counted() {
    let (_, grenades) = Arena::PRESETS[1];
    let world = Arena::new(&setup(100, 1).with_preset(grenades).unwrap()).unwrap().after(1500);
    assert!(["uses_grenade", "uses_pounce", "uses_sword"].iter().all(|name| world.metric(name) > 10.0));
    assert_eq!(world.validate(), Ok(()));
}

#[test]
fn a_known_name_changes_only_the_keys_given() {
    let mut world = empty("[[ability]]\r\nname = ' Sword'\r\ndamage = 100.0\r\nrole = 'MELEE'");
    world.enter(RED, 0.0, ELITE, 0);
    world.enter_dummy(1.5, RED);
    let (world, uses) = world.watch(RED, 61);
    assert_eq!((gaps(&uses, SWORD), TOUGH - world.units[BLUE].body.health), (vec![30, 30], 300));
}

#[test]
fn a_unit_sees_as_far_as_its_longest_ability_reaches() {
    let mut world = empty("[[ability]]\nname = 'mortar'\nrole = 'ranged'\nmax-range = 40\ndamage = 7");
    world.enter(RED, 0.0, RANGED, 0);
    world.enter(BLUE, 39.0, MELEE, 0);
    assert_eq!(world.after(2).units[BLUE].body.health, 240 - 7);
}

#[test]
fn an_elite_pays_for_its_abilities_in_the_order_of_the_table() {
    let mut world = empty("[[ability]]\nname = 'bolt'\nmax-range = 9\nmana = 25");
    world.enter(RED, 0.0, ELITE, THROWER).ability_state.resources.mana = 30;
    world.enter_dummy(5.0, RED);
    let world = world.after(50);
    assert_eq!([world.metric("uses_energy_thrower"), world.metric("uses_bolt")], [1.0, 0.0]);
}

#[test]
fn a_bad_row_is_refused_with_its_line_and_cause() {
    for (keys, line, cause) in [
        ("name = 'swrod'\ndamage = 1", 2, "needs a max-range, since it is not one of sword, rocket_charge"),
        ("name = 'sword'\ndamge = 1", 3, "unknown field `damge`"),
        ("max-range = 1", 1, "missing field `name`"),
        ("name = ''", 2, "name must be 1 to 40 letters"),
        ("name = 'a<b>'", 2, "name must be 1 to 40 letters"),
        ("name = 'sword'\n[[ability]]\nname = 'SWORD'", 4, "is defined twice"),
        ("name = 'sword'\nrole = 'magic'", 3, "role must be one of \"melee\", \"ranged\""),
        ("name = 'sword'\nmin-range = 2", 2, "not below its max-range of 2"),
        ("name = 'sword'\nmax-range = nan", 3, "max-range must be a number from 0 to 100, not NaN"),
        ("name = 'sword'\nmana = 101", 3, "mana must be a whole number from 0 to 100, not 101"),
        ("name = 'sword'\ndamage = 1.5", 3, "damage must be a whole number"),
        ("name = 'sword'\ndamage = 'high'", 3, "invalid type: string \"high\""),
        ("name = 'sword'\nduration = 0", 3, "duration must be a whole number from 1 to"),
        ("name = 'sword'\nslot = 'hand'", 2, "its source must be \"pickup\""),
        ("name = 'rocket charge'\nrole = 'support'", 2, "has a speed"),
    ] {
        let (found_line, message) = refusal(&format!("[[ability]]\n{keys}"));
        assert!(found_line == line && message.contains(cause), "{keys}: {found_line}: {message}");
    }
    assert!(refusal("[ability]\nname = 'sword'").1.contains("expected a sequence"));
    assert!(refusal("[[abilities]]\nname = 'sword'").1.contains("did you mean `ability`"));
    let rows: String = (0..11).map(|row| format!("[[ability]]\nname = 'a{row}'\nmax-range = 1\n")).collect();
    let (line, cause) = refusal(&rows);
    assert!(line == 32 && cause.contains("one too many"), "{line}: {cause}");
}

#[test]
fn the_variants_agree_on_random_tables_with_extreme_numbers() {
    let built_in = ["sword", "rocket_charge", "shard_rifle", "laser_rifle", "energy_thrower", "bite"];
    for seed in 0..30 {
        let mut random = Random::new(seed, 0, 0);
        let mut pick = |words: &[&'static str]| words[random.below(words.len() as u64) as usize];
        let mut preset = format!(
            "reaction-delay = {}\npickup-respawn = {}\nelite-share = 0.5\n",
            pick(&["0", "15", "3600"]),
            pick(&["0", "40", "1_000_000_000"])
        );
        let new = (0..seed % 11).map(|row| format!("new{row}"));
        for name in built_in.map(String::from).into_iter().take(seed as usize % 7).chain(new) {
            let role = pick(&["melee", "ranged", "support", "charge"]);
            let source = pick(&["start", "pickup", "animal"]);
            preset += &format!("[[ability]]\nname = '{name}'\nrole = '{role}'\nsource = '{source}'\n");
            for (key, values) in [
                ("min-range", &["0", "0.5"][..]),
                ("max-range", &["0.6", "3", "20", "100"]),
                ("arc", &["1", "90", "360"]),
                ("ammunition", &["0", "0", "1", "40"]),
                ("mana", &["0", "0", "100"]),
                ("damage", &["0", "9", "65535"]),
                ("stun", &["0", "0", "5", "60000"]),
                ("duration", &["1", "1", "9", "60000"]),
                ("cooldown", &["0", "20", "60000"]),
                ("speed", if role == "charge" { &["0.2", "10"] } else { &["0"] }),
                ("slot", if source == "pickup" { &["'rifle'", "'belt'", "'back'"] } else { &[] }),
            ] {
                if !values.is_empty() {
                    preset += &format!("{key} = {}\n", pick(values));
                }
            }
        }
        let world = Arena::new(&setup(20 + 9 * seed as usize, seed).with_preset(&preset).unwrap()).unwrap();
        assert_eq!(world.after(500).validate(), Ok(()), "{preset}");
    }
}
