//! Reads a world without changing it: metrics, laws and the checksum.

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::Checksum;
use swarmbench_kernels::ability;

use super::{
    Arena,
    armoury::{FULL, Gear},
    body::GONE,
    books::{PARTS_A_TILE, Rank},
    items::Item,
    unit::{self, Stored, Unit},
};

fn sum(world: &Arena, of: impl Fn(&Unit) -> u32 + Sync) -> u64 {
    world.units.par_iter().map(|unit| u64::from(of(unit))).sum()
}

pub(super) fn destroyed(world: &Arena) -> u64 {
    sum(world, |unit| (!unit.body.is_alive()).into())
}

fn carried(world: &Arena) -> u64 {
    sum(world, |unit| (unit.gear().kit & world.stage.armoury.pickups).count_ones())
}

/// The equipment in hands and in drops, those that have rusted away included.
pub(super) fn equipment(world: &Arena) -> u64 {
    carried(world) + world.items.drops.par_iter().map(|drop| u64::from(drop.kit.count_ones())).sum::<u64>()
}

pub(super) fn metrics(world: &Arena) -> Vec<(&'static str, f64)> {
    let (tally, layout) = (&world.books.tally, world.stage.layout);
    let elites = sum(world, |unit| unit.arms.temperament.is_elite().into());
    let each = |total: u64, heads: u64| total as f64 / heads.max(1) as f64;
    let distance =
        |taste: usize| each(tally.volley_distance[taste], tally.volleys[taste]) / f64::from(PARTS_A_TILE);
    let counts = world.stage.armoury.metrics.iter().copied().zip(tally.uses).chain([
        ("pickups", tally.taken_from_pads + tally.taken_from_drops),
        ("pickups_from_drops", tally.taken_from_drops),
        ("equipment_carried", carried(world)),
        ("stuns", tally.stuns),
        ("kills", tally.kills.iter().sum()),
        ("respawns", tally.respawns),
        ("destroyed", destroyed(world)),
        ("elites", elites),
        ("animals", layout.animals as u64),
    ]);
    let means = [
        ("kills_per_elite", each(tally.kills[Rank::Elite as usize], elites)),
        ("kills_per_ordinary", each(tally.kills[Rank::Ordinary as usize], layout.bots as u64 - elites)),
        ("mean_distance_melee", distance(0)),
        ("mean_distance_ranged", distance(1)),
        ("active_share", world.books.recently_engaged() / layout.bots as f64),
    ];
    counts.map(|(name, count)| (name, count as f64)).chain(means).collect()
}

pub(super) fn validate(world: &Arena) -> Result<(), String> {
    let faults =
        world.units.par_iter().enumerate().filter_map(|(id, unit)| Some((id, fault(world, id, unit)?)));
    if let Some((id, fault)) = faults.find_first(|_| true) {
        return Err(format!("unit {id} {fault}: {:?}", world.units[id]));
    }
    let (books, tally) = (&world.books, &world.books.tally);
    let (kills, away) = (books.opening_destroyed + tally.kills.iter().sum::<u64>(), destroyed(world));
    if kills != tally.respawns + away {
        return Err(format!(
            "{kills} units were killed, but {} respawned and {away} are away",
            tally.respawns
        ));
    }
    let (issued, found) =
        (books.opening_equipment + tally.taken_from_pads, equipment(world) + tally.scrapped);
    if issued != found {
        return Err(format!("{issued} pieces of equipment left the pads, but {found} are accounted for"));
    }
    Ok(())
}

fn fault(world: &Arena, id: usize, unit: &Unit) -> Option<&'static str> {
    let (stage, body, gear) = (&world.stage, unit.body, unit.gear());
    if !body.is_alive() {
        return (body.position != GONE || body.has_target() || gear.kit != 0)
            .then_some("is destroyed, but not gone");
    }
    let armoury = &stage.armoury;
    let (born_with, optional) =
        if stage.is_animal(id) { (armoury.animal_kit, 0) } else { (armoury.bot_kit, armoury.pickups) };
    let is_enemy =
        |other: u32| stage.posts.get(other as usize).is_some_and(|post| post.team != stage.posts[id].team);
    let shares_a_slot = |row: usize| armoury.equip(&mut Gear { kit: gear.kit & !(1 << row), ..gear }, row);
    let laws = [
        (
            body.position.cmpge(Vec2::ZERO).all() && body.position.cmple(stage.layout.walls).all(),
            "is outside the walls",
        ),
        (
            body.health <= unit::full_health(stage, id) && FULL.covers(gear.resources),
            "has more than it was born with",
        ),
        (!body.has_target() || is_enemy(body.target), "has a target that is no enemy"),
        (gear.kit & !optional == born_with, "has the wrong abilities"),
        (!ability::rows(gear.kit & optional).any(shares_a_slot), "has two things in one slot"),
    ];
    laws.into_iter().find(|law| !law.0).map(|law| law.1)
}

fn point(point: Vec2) -> u64 {
    u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits())
}

fn word(quarters: [u16; 4]) -> u64 {
    quarters.into_iter().fold(0, |word, quarter| word << 16 | u64::from(quarter))
}

fn of_unit(Unit { body, arms }: &Unit) -> u64 {
    let temperament = arms.temperament.to_bits().into();
    let words = [
        point(body.position),
        point(body.heading),
        point(body.goal),
        u64::from(body.target) << 8 | u64::from(body.main as u8),
        word([body.health, body.stun, body.busy, body.boost]),
        word([temperament, arms.resources.ammunition, arms.resources.mana, arms.resources.stamina]),
    ];
    let list = arms.abilities.iter().map(|held| word([0, 0, held.row.into(), held.cooldown]));
    Checksum::of_rows(words.into_iter().chain(list)).to_bits()
}

fn of_item(item: &Item) -> u64 {
    Checksum::of_row(point(item.position), item.since << 16 | u64::from(item.kit)).to_bits()
}

fn of_all<T: Sync>(things: &[T], digest: fn(&T) -> u64) -> u64 {
    let rows = things.par_iter().enumerate().map(|(id, thing)| Checksum::of_row(id as u64, digest(thing)));
    rows.sum::<Checksum>().to_bits()
}

pub(super) fn checksum(Arena { stage, items, books, units }: &Arena) -> Checksum {
    let parts = [
        stage.seed,
        stage.tick,
        of_all(units, of_unit),
        of_all(&items.pads, of_item),
        of_all(&items.drops, of_item),
    ];
    Checksum::of_rows(parts.into_iter().chain({ books.tally }.counts().map(|count| *count)))
}

pub(super) fn difference(expected: &Arena, actual: &Arena) -> String {
    fn first<T: std::fmt::Debug>(
        what: &str,
        expected: &[T],
        actual: &[T],
        digest: fn(&T) -> u64,
    ) -> Option<String> {
        let id =
            expected.iter().zip(actual).position(|(expected, actual)| digest(expected) != digest(actual))?;
        Some(format!("{what} {id} is {:?}, not {:?}", actual[id], expected[id]))
    }
    first("unit", &expected.units, &actual.units, of_unit)
        .or_else(|| first("pad", &expected.items.pads, &actual.items.pads, of_item))
        .or_else(|| first("drop", &expected.items.drops, &actual.items.drops, of_item))
        .unwrap_or_else(|| format!("it counts {:?}, not {:?}", actual.books.tally, expected.books.tally))
}
