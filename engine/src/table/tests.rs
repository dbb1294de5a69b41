use rayon::prelude::*;

use super::*;
use crate::{Random, testing::on_threads};

crate::columns! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Unit { name: u64, cell: u32 }
    struct Units;
    struct UnitsMut;
}

#[test]
fn handles_follow_their_agents_through_any_changes() {
    for seed in 0..20 {
        let mut random = Random::new(seed, 0, 0);
        let mut table = Table::<Unit>::new();
        let mut living = Vec::new();
        let mut dead = Vec::new();
        for _ in 0..200 {
            let remainder = random.below(5);
            let is_removed = |unit: &Unit| unit.name % 5 == remainder;
            let mut mark_dead = |living: &mut Vec<(Handle, Unit)>| {
                dead.extend(living.extract_if(.., |(_, unit)| is_removed(unit)).map(|(handle, _)| handle));
            };
            match random.below(4) {
                0 => {
                    let new = |_| Unit { name: random.next_u64(), cell: random.below(7) as u32 };
                    let units: Vec<_> = (0..remainder * 3).map(new).collect();
                    living.extend(table.spawn(units.clone()).map(|row| table.handle(row)).zip(units));
                }
                1 => {
                    table.retain(|units, row| !is_removed(&units.get(row)));
                    mark_dead(&mut living);
                }
                2 => {
                    mark_dead(&mut living);
                    table.remove(dead.iter().chain(&dead).copied());
                }
                _ => {
                    table.sort_by_key(7, |units, row| units.cell[row]);
                    living.sort_by_key(|(_, unit)| unit.cell);
                    table = table.clone();
                }
            }
            assert!(table.iter().eq(living.iter().map(|(_, unit)| *unit)));
            assert!(living.iter().enumerate().all(|(row, (handle, _))| table.row(*handle) == Some(row)));
            assert!(dead.iter().all(|&handle| table.row(handle).is_none()));
        }
    }
}

#[test]
fn a_sort_is_stable_and_the_same_at_any_thread_count() {
    for (rows, keys, threads) in [(0, 0, 1), (1, 1, 2), (70_001, 1, 3), (70_001, 2, 4), (99_999, 1013, 5)] {
        for spread in [3, keys] {
            let cell = |name: u64| (name * keys / rows + Random::new(1, name, 0).below(spread)) % keys;
            let mut units: Vec<_> = (0..rows).map(|name| Unit { name, cell: cell(name) as u32 }).collect();
            let mut table = Table::<Unit>::new();
            let handles: Vec<_> = table.spawn(units.clone()).map(|row| table.handle(row)).collect();
            let starts = on_threads(threads, || {
                table.sort_by_key(keys as usize, |units, row| units.cell[row]).to_vec()
            });

            units.sort_by_key(|unit| unit.cell);
            assert!(table.iter().eq(units.iter().copied()));
            let first_of = |key| units.partition_point(|unit| u64::from(unit.cell) < key) as u32;
            assert!((0..=keys).map(first_of).eq(starts));
            let names = handles.iter().map(|&handle| table.columns().name[table.row(handle).unwrap()]);
            assert!(names.eq(0..rows));
        }
    }
}

#[test]
#[should_panic(expected = "a key is not below 3")]
fn a_key_out_of_range_is_refused() {
    let mut table = Table::<Unit, false>::new();
    table.spawn([Unit { name: 0, cell: 3 }]);
    table.sort_by_key(3, |units, row| units.cell[row]);
}

#[test]
fn chunks_cover_each_row_once_at_any_thread_count() {
    for (rows, threads) in [(0, 2), (6, 1), (7, 2), (1000, 1), (1000, 3)] {
        let mut table = Table::<Unit, false>::new();
        table.spawn((0..rows).map(|name| Unit { name, cell: 0 }));
        let mark = |(first, units): (usize, UnitsMut)| {
            units.cell.iter_mut().for_each(|cell| *cell += first as u32 + 1);
        };
        on_threads(threads, || table.par_chunks_mut(7).for_each(mark));
        assert!(table.iter().all(|unit| u64::from(unit.cell) == unit.name / 7 * 7 + 1));
    }
}
