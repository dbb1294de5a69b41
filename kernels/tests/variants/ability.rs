use proptest::{prelude::*, sample::select};
use swarmbench_engine::{Random, Table};
use swarmbench_kernels::ability::{
    self, Ability, Decision, Held, MOST_ABILITIES, Mask, Resources, Role, Row, Temperament, Thresholds, Unit,
};

use crate::{in_each_pool, seeded};

/// The answer of `reference`, which the others must give in each pool.
fn decided(table: &[Ability], units: &[Unit]) -> Vec<Decision> {
    let expected: Vec<_> = units.iter().map(|unit| ability::decide(table, unit)).collect();
    let mut rows = Table::<Row, false>::new();
    rows.spawn(units.iter().map(Row::from));
    let structs: Vec<Row> = rows.iter().collect();
    in_each_pool(|| {
        let mut decisions = vec![Decision::new(-2, 0); units.len()];
        let mut typical = decisions.clone();
        ability::reference(table, units, &mut decisions);
        ability::typical(table, &structs, &mut typical);
        let mut main = vec![-2; units.len()];
        let mut fire = vec![Mask::MAX; units.len()];
        ability::tuned(&Thresholds::new(table), rows.columns(), &mut main, &mut fire);
        for (index, (unit, &expected)) in units.iter().zip(&expected).enumerate() {
            let actual = [decisions[index], typical[index], Decision::new(main[index], fire[index])];
            assert_eq!(actual, [expected; 3], "{unit:?} of {table:?}");
        }
    });
    expected
}

/// Few values of each kind, so that a unit is often exactly on a limit.
fn random_input(abilities: usize, count: usize, seed: u64) -> (Vec<Ability>, Vec<Unit>) {
    fn pick<T: Copy>(random: &mut Random, values: &[T]) -> T {
        values[random.below(values.len() as u64) as usize]
    }
    let tiles = |random: &mut Random| pick(random, &[-1.0, -0.0, 0.0, 1e-40, 1.0, 2.0, 2.5, 7.0, f32::MAX]);
    let facing = |random: &mut Random| pick(random, &[-1.0, -0.0, 0.0, 0.5, 1.0]);
    let resources = |random: &mut Random, amounts: &[u16]| {
        Resources::new(pick(random, amounts), pick(random, amounts), pick(random, amounts))
    };
    let random = &mut Random::new(seed, 0, 0);
    let ability = |_| {
        let role = pick(random, &[Role::Melee, Role::Ranged, Role::Support, Role::Charge]);
        let one = tiles(random);
        let other = tiles(random);
        let cost = resources(random, &[0, 0, 0, 0, 1, 2, u16::MAX]);
        Ability::new(role, one.min(other)..=one.max(other), facing(random), cost)
    };
    let table = (0..abilities).map(ability).collect();
    let unit = |_| {
        let kit = random.below(1 << abilities) as Mask;
        let list =
            ability::rows(kit).map(|row| Held::new(row as u8, pick(random, &[0, 0, 1, 256]))).collect();
        let temperament = Temperament::new(random.below(2) == 0, random.below(2) == 0);
        let mut unit = Unit::new(temperament, resources(random, &[0, 1, 2, 40_000, u16::MAX]), list);
        unit.distance = tiles(random);
        unit.facing = facing(random);
        unit
    };
    (table, (0..count).map(unit).collect())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_variants_agree_on_any_table(
        abilities in 0..=MOST_ABILITIES,
        count in prop_oneof![select(&[0, 1, 63, 64, 65, 128][..]), 0..700_usize],
        seed: u64,
    ) {
        let (table, units) = random_input(abilities, count, seed);
        let through_rows: Vec<Unit> = units.iter().map(|unit| Row::from(unit).into()).collect();
        assert_eq!(decided(&table, &units), decided(&table, &through_rows));
    }
}

#[test]
fn the_variants_agree_over_several_jobs() {
    let (table, units) = random_input(MOST_ABILITIES, 100_003, 1);
    assert!(decided(&table, &units).iter().any(|decision| decision.secondary() != 0));
}

const TABLE: [Ability; 5] = [
    Ability::new(Role::Melee, 0.0..=2.0, 0.5, Resources::new(0, 0, 10)),
    Ability::new(Role::Charge, 8.0..=15.0, 0.9, Resources::new(0, 0, 0)),
    Ability::new(Role::Ranged, 1.0..=10.0, 0.9, Resources::new(2, 0, 0)),
    Ability::new(Role::Ranged, 1.0..=13.0, 0.9, Resources::new(1, 0, 0)),
    Ability::new(Role::Support, 0.0..=7.0, 0.9, Resources::new(0, 25, 0)),
];
const SWORD: Mask = 1;
const CHARGE: Mask = 2;
const RIFLE: Mask = 4;
const PISTOL: Mask = 8;
const THROWER: Mask = 16;

/// The main ability and all that is fired, for a unit with all of [`TABLE`] once `change` is made.
fn choice(distance: f32, change: impl Fn(&mut Row)) -> (i8, Mask) {
    let mut row =
        Row { distance, facing: 1.0, equipment: 31, ammunition: 2, mana: 25, stamina: 10, ..Row::default() };
    change(&mut row);
    let decision = decided(&TABLE, &[row.into()])[0];
    (decision.main, decision.fire)
}

#[test]
fn each_of_the_four_conditions_holds_an_ability_back() {
    let rifle = |distance, change: fn(&mut Row)| {
        choice(distance, |row| {
            row.equipment = RIFLE;
            change(row);
        })
    };
    assert_eq!([0.99, 1.0, 10.0, 10.01].map(|distance| rifle(distance, |_| ()).1), [0, RIFLE, RIFLE, 0]);
    assert_eq!(
        [rifle(5.0, |row| row.facing = 0.9), rifle(5.0, |row| row.facing = 0.89)],
        [(2, RIFLE), (2, 0)]
    );
    assert_eq!(rifle(5.0, |row| row.cooling = RIFLE), (2, 0));
    assert_eq!(rifle(5.0, |row| row.ammunition = 1), (-1, 0));
    assert_eq!(choice(1.5, |row| (row.stamina, row.mana) = (9, 24)), (0, 0));
    assert_eq!(choice(Unit::NO_TARGET, |_| ()), (-1, 0));
}

#[test]
fn a_taste_for_range_picks_the_first_loaded_weapon() {
    let with = |rounds| {
        choice(9.0, |row| (row.temperament, row.ammunition) = (Temperament::new(true, false), rounds))
    };
    assert_eq!([2, 1, 0].map(with), [(2, RIFLE), (3, PISTOL), (0, CHARGE)]);
}

#[test]
fn an_ordinary_unit_fires_one_ability_and_no_gun_at_sword_range() {
    assert_eq!(
        [9.0, 5.0, 1.5].map(|distance| choice(distance, |_| ())),
        [(0, CHARGE), (0, RIFLE), (0, SWORD)]
    );
    assert_eq!(choice(1.5, |row| row.cooling = SWORD), (0, THROWER));
    assert_eq!(choice(1.5, |row| row.cooling = SWORD | THROWER), (0, 0));
}

#[test]
fn an_elite_fires_all_that_is_usable_but_a_needless_charge() {
    let elite = |distance, prefers_range| {
        choice(distance, |row| row.temperament = Temperament::new(prefers_range, true))
    };
    assert_eq!(elite(1.5, false), (0, SWORD | RIFLE | PISTOL | THROWER));
    assert_eq!([elite(9.0, true), elite(11.0, true)], [(2, RIFLE | PISTOL), (2, CHARGE | PISTOL)]);
    assert_eq!(Decision::new(2, RIFLE | PISTOL).secondary(), PISTOL);
    assert_eq!(Decision::new(-1, THROWER).secondary(), THROWER);
}
