//! The checksum of a world, and the first difference between two worlds.

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::Checksum;

use super::{items::Item, unit::Unit, world::Arena};

fn point(point: Vec2) -> u64 {
    u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits())
}

fn word(quarters: [u16; 4]) -> u64 {
    quarters.into_iter().fold(0, |word, quarter| word << 16 | u64::from(quarter))
}

fn of_unit(Unit { body, ability_state }: &Unit) -> u64 {
    let temperament = ability_state.temperament.to_bits().into();
    let words = [
        point(body.position),
        point(body.heading),
        point(body.goal),
        u64::from(body.target) << 8 | u64::from(body.main as u8),
        word([body.health, body.stun, body.busy, body.boost]),
        word([
            temperament,
            ability_state.resources.ammunition,
            ability_state.resources.mana,
            ability_state.resources.stamina,
        ]),
    ];
    let list = ability_state.abilities.iter().map(|held| word([0, 0, held.row.into(), held.cooldown]));
    Checksum::of_rows(words.into_iter().chain(list)).to_bits()
}

fn of_item(item: &Item) -> u64 {
    Checksum::of_row(point(item.position), item.since << 16 | u64::from(item.kit)).to_bits()
}

fn of_all<T: Sync>(things: &[T], digest: fn(&T) -> u64) -> u64 {
    let rows = things.par_iter().enumerate().map(|(id, thing)| Checksum::of_row(id as u64, digest(thing)));
    rows.sum::<Checksum>().to_bits()
}

pub(super) fn checksum(Arena { context, items, counters, units }: &Arena) -> Checksum {
    let parts = [
        context.seed,
        context.tick,
        of_all(units, of_unit),
        of_all(&items.pads, of_item),
        of_all(&items.drops, of_item),
    ];
    Checksum::of_rows(parts.into_iter().chain({ counters.counts }.values_mut().map(|count| *count)))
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
        .unwrap_or_else(|| {
            format!("it counts {:?}, not {:?}", actual.counters.counts, expected.counters.counts)
        })
}
