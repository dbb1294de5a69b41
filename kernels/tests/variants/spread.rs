use proptest::{prelude::*, sample::select};
use swarmbench_kernels::spread::{self, Rule, Scratch, TypicalScratch};

use crate::{in_each_pool, random_grid, seeded, side};

fn check(width: usize, height: usize, rule: Rule, seed: u64, scratch: &mut (TypicalScratch, Scratch)) {
    let map = random_grid(width, height, seed, |random| match random.below(4) {
        0 => rule.threshold.wrapping_add(random.below(3) as u32).wrapping_sub(1),
        1 => u32::MAX - random.below(100) as u32,
        2 => random.next_u64() as u32,
        _ => random.below(30_000) as u32,
    });
    in_each_pool(|| {
        let mut expected = vec![0; width * height];
        let mut result = map.cells().to_vec();
        spread::reference(map.cells(), width, rule, &mut expected);
        spread::tuned(&mut result, width, rule, &mut scratch.1);
        assert!(result == expected);
        result.fill(7);
        spread::typical(map.cells(), width, rule, &mut result, &mut scratch.0);
        assert!(result == expected);
        if height > 0 {
            let top = height / 3;
            let mut band = map.cells()[top * width..].to_vec();
            let above = map.row(top.saturating_sub(1));
            spread::tuned_band(&mut band, above, map.row(height - 1), rule, &mut scratch.1);
            assert!(band == expected[top * width..]);
        }
    });
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn variants_agree(
        (width, height) in (side(), side()),
        threshold in select(&[0, 15_000, 1 << 31, u32::MAX][..]),
        absorb in select(&[0, 20, 1 << 31, u32::MAX][..]),
        seed: u64,
    ) {
        check(width, height, Rule::new(threshold, absorb), seed, &mut Default::default());
    }
}

#[test]
fn maps_of_many_bands_agree_with_one_scratch() {
    let mut scratch = Default::default();
    for (width, height) in [(1001, 997), (1, 600_000), (65, 9_000), (2, 300_000), (20_000, 33), (600_000, 1)]
    {
        check(width, height, Rule::new(15_000, 20), 1, &mut scratch);
    }
}

#[test]
fn a_corner_gives_to_two_neighbours_and_the_threshold_is_inclusive() {
    let mut result = [0; 4];
    spread::reference(&[15_000, 0, 0, 14_999], 2, Rule::new(15_000, 20), &mut result);
    assert_eq!(result, [14_380, 280, 280, 14_979]);
}

#[test]
fn the_sum_is_capped_before_the_ground_absorbs() {
    let mut map = [u32::MAX, u32::MAX - 1, u32::MAX];
    let mut result = [0; 3];
    spread::reference(&map, 3, Rule::new(u32::MAX, 20), &mut result);
    spread::tuned(&mut map, 3, Rule::new(u32::MAX, 20), &mut Scratch::default());
    assert_eq!([result[1], map[1]], [u32::MAX - 20; 2]);
}
