use proptest::{prelude::*, sample::select};
use swarmbench_engine::Random;
use swarmbench_kernels::decay::{self, Rule, TILE};

use crate::{in_each_pool, random_grid, seeded, side};

/// Two passes over a field whose tiles are empty, faint or full. A faint tile holds a few small
/// values, so it may empty, and must otherwise be found not to have.
fn check(width: usize, height: usize, active: f64, rule: Rule, seed: u64) {
    let mut field = random_grid(width, height, seed, |random| random.next_u64() as u16);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let draw = Random::new(seed, (x / TILE) as u64, (y / TILE) as u64).unit();
        let cell = &mut field[(x, y)];
        if draw >= active {
            *cell = 0;
        } else if draw < active / 2.0 {
            *cell = if *cell < 30 { *cell % 4 } else { 0 };
        }
    }
    in_each_pool(|| {
        let [mut expected, mut vectors, mut tiles] = [(); 3].map(|()| field.cells().to_vec());
        let mut mask = decay::occupied_tiles(&tiles, width);
        for _ in 0..2 {
            decay::reference(&mut expected, rule);
            decay::vectors(&mut vectors, rule);
            decay::tuned(&mut tiles, width, &mut mask, rule);
            assert!(vectors == expected && tiles == expected);
            assert_eq!(mask, decay::occupied_tiles(&expected, width));
        }
    });
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn variants_agree_and_leave_a_true_mask(
        (width, height) in (side(), side()),
        active in 0.0..1.5,
        rate in prop_oneof![select(&[0, 655, u16::MAX][..]), any::<u16>()],
        amount in select(&[0, 1, 2, 40_000, u16::MAX][..]),
        seed: u64,
    ) {
        check(width, height, active, Rule::new(rate, amount), seed);
    }
}

#[test]
fn fields_of_many_jobs_and_mask_words_agree() {
    for (width, height, active) in
        [(4161, 700, 1.0), (8200, 900, 0.3), (8200, 300, 0.02), (1, 1_100_000, 0.5), (65, 20_000, 0.9)]
    {
        check(width, height, active, Rule::new(655, 1), 1);
    }
}

#[test]
fn the_reference_follows_the_formula() {
    let mut field = [0, 1, 2, 100, 101, 10_000, u16::MAX];
    decay::reference(&mut field, Rule::new(655, 1));
    assert_eq!(field, [0, 0, 1, 99, 99, 9_900, 64_880]);
}

#[test]
fn the_mask_marks_exactly_the_tiles_with_chemical() {
    let mut field = vec![0; 65 * 65];
    field[64] = 1;
    field[64 * 65] = 1;
    assert_eq!(decay::occupied_tiles(&field, 65).words(), [0b10, 0b01]);
}
