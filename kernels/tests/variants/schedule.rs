use proptest::{prelude::*, sample::select};
use swarmbench_engine::Random;
use swarmbench_kernels::schedule::{self, NO_LIMIT, NONE, Scratch, Table, TypicalScratch};

use crate::seeded;

/// The order on which all variants agree.
fn agreed(table: Table, rows: usize, allowance: u64, scratch: &mut (TypicalScratch, Scratch)) -> Vec<i32> {
    let [mut expected, mut cached, mut typical, mut tuned] = [(); 4].map(|()| vec![7; rows]);
    schedule::reference(table, allowance, &mut expected);
    schedule::cached_sort(table, allowance, &mut cached);
    schedule::typical(table, allowance, &mut typical, &mut scratch.0);
    schedule::tuned(table, allowance, &mut tuned, &mut scratch.1);
    assert_eq!([&cached, &typical, &tuned], [&expected; 3]);
    expected
}

proptest! {
    #![proptest_config(seeded(400))]

    /// Parents are any rows, so there are chains, fans and cycles.
    #[test]
    fn variants_agree(
        sizes in [select(&[0, 1, 2, 15, 16, 17, 63, 64, 65][..]), select(&[3, 40, 129, 200][..])],
        priorities in select(&[1, 2, 100, 256, 257, 65_536][..]),
        children_percent in select(&[0, 1, 30, 90, 100][..]),
        dearest in select(&[1, 3, 1 << 32][..]),
        seed: u64,
    ) {
        let mut random = Random::new(seed, 0, 0);
        let mut scratch = Default::default();
        for rows in [sizes[0], sizes[1], sizes[0]] {
            let lowest = random.below(65_537 - priorities);
            let priority: Vec<_> = (0..rows).map(|_| (lowest + random.below(priorities)) as u16).collect();
            let cost: Vec<_> = (0..rows).map(|_| random.below(dearest) as u32).collect();
            let parent = |_| if random.below(100) < children_percent { random.below(rows) as i32 } else { NONE };
            let parent: Vec<_> = (0..rows).map(parent).collect();
            let total = cost.iter().map(|&cost| u64::from(cost)).sum();
            for allowance in [NO_LIMIT, 0, total, random.below(total)] {
                agreed(Table::new(&priority, &cost, &parent), rows as usize, allowance, &mut scratch);
            }
        }
    }
}

#[test]
fn a_child_waits_for_its_parent_and_the_last_process_may_overspend() {
    let table = Table::new(&[3, 9, 3, 1, 8, 8], &[2, 2, 2, 2, 2, 2], &[-1, 2, -1, 0, 5, 4]);
    let order = |allowance| agreed(table, 6, allowance, &mut Default::default());
    assert_eq!(order(NO_LIMIT), [0, 2, 1, 3, -1, -1]);
    assert_eq!(order(4), [0, 2, -1, -1, -1, -1]);
    assert_eq!(order(5), [0, 2, 1, -1, -1, -1]);
}

/// A quadratic or recursive path would stall the test or overflow its stack.
#[test]
fn a_long_chain_and_a_wide_fan_run_in_order() {
    const ROWS: i32 = 300_000;
    let priority: Vec<_> = (0..ROWS).map(|row| (row / 5) as u16).collect();
    let cost = vec![1; ROWS as usize];
    let mut order = vec![7; ROWS as usize];
    let chain: Vec<_> = (-1..ROWS - 1).collect();
    schedule::tuned(Table::new(&priority, &cost, &chain), NO_LIMIT, &mut order, &mut Scratch::default());
    assert!(order.iter().copied().eq(0..ROWS));

    let fan: Vec<_> = chain.iter().map(|&parent| parent.min(0)).collect();
    schedule::tuned(Table::new(&priority, &cost, &fan), NO_LIMIT, &mut order, &mut Scratch::default());
    let fives = (0..ROWS / 5).rev().flat_map(|five| 5 * five..5 * five + 5).filter(|&row| row != 0);
    assert!(order.iter().copied().eq(std::iter::once(0).chain(fives)));
}

#[test]
fn a_parent_must_be_none_or_a_row() {
    assert_eq!(
        [[-1, 1], [-1, 2], [-2, 0]].map(|rows| schedule::first_invalid_parent(&rows)),
        [None, Some(1), Some(0)]
    );
}
