use proptest::{prelude::*, sample::select};
use swarmbench_engine::{BitGrid, Grid};
use swarmbench_kernels::scan::{self, Layers, Scratch, TypicalScratch, Widener};

use crate::{in_each_pool, random_grid, seeded, side};

/// Uncharted and polluted chunks are about one to a window, so that the answer is not all one value.
fn layers(width: usize, height: usize, radius: usize, seed: u64) -> [Grid<bool>; 3] {
    let span = |side: usize| (2 * radius.min(side) + 1).min(side.max(1)) as f64;
    let rare = (1.0 / (span(width) * span(height))).min(0.3);
    [(0, rare), (1, 1.0 - rare), (2, 0.1)]
        .map(|(layer, share)| random_grid(width, height, seed ^ layer, |random| random.unit() < share))
}

/// The answer by the summed-area table, once `typical` and `tuned` are seen to give the same.
fn agreed(bytes: &[Grid<bool>; 3], radius: usize, scratch: &mut (TypicalScratch, Scratch)) -> Grid<bool> {
    let bits = bytes.each_ref().map(BitGrid::from);
    let mut summed = Grid::filled(bytes[0].width(), bytes[0].height(), true);
    let mut typical = summed.clone();
    let mut frontier = BitGrid::from(&summed);
    scan::summed_area(
        Layers::new(&bytes[0], &bytes[1], &bytes[2]),
        radius,
        &mut summed,
        &mut Default::default(),
    );
    scan::tuned(Layers::new(&bits[0], &bits[1], &bits[2]), radius, &mut frontier, &mut scratch.1);
    scan::typical(Layers::new(&bytes[0], &bytes[1], &bytes[2]), radius, &mut typical, &mut scratch.0);
    assert!(typical == summed);
    assert!(frontier == BitGrid::from(&summed));
    summed
}

fn radius() -> impl Strategy<Value = usize> {
    prop_oneof![0..6_usize, 0..70_usize, select(&[63, 64, 65, 100, 121, 128, 1000, usize::MAX][..])]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn variants_agree(width in side(), height in 0..40_usize, radius in radius(), seed: u64) {
        let bytes = layers(width, height, radius, seed);
        let mut expected = Grid::filled(width, height, true);
        scan::reference(Layers::new(&bytes[0], &bytes[1], &bytes[2]), radius, &mut expected);
        in_each_pool(|| assert!(agreed(&bytes, radius, &mut Default::default()) == expected));
    }

    #[test]
    fn a_slice_of_rows_is_that_part_of_the_whole(
        (width, height) in (side(), side()),
        radius in radius(),
        cuts in (0..200_usize, 0..200_usize),
        seed: u64,
    ) {
        let rows = cuts.0.min(cuts.1).min(height)..cuts.0.max(cuts.1).min(height);
        let bytes = layers(width, height, radius, seed);
        let whole = agreed(&bytes, radius, &mut Default::default());
        let [polluted, charted, water] = bytes.each_ref().map(BitGrid::from);
        let mut frontier = water.clone();
        let mut widened = water.clone();
        let mut widener = Widener::default();
        widener.frontier_rows(Layers::new(&polluted, &charted, &water), radius, rows.clone(), &mut frontier);
        widener.widen_rows(&polluted, radius, rows.clone(), &mut widened);

        let chunks = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let sources: Vec<_> = chunks().filter(|&chunk| bytes[0][chunk]).collect();
        let mut expected_frontier = water.clone();
        let mut expected_widened = water;
        for (x, y) in chunks().filter(|(_, y)| rows.contains(y)) {
            let near = sources.iter().any(|source| source.0.abs_diff(x).max(source.1.abs_diff(y)) <= radius);
            expected_frontier.set(x, y, whole[(x, y)]);
            expected_widened.set(x, y, near);
        }
        assert!(frontier == expected_frontier && widened == expected_widened);
    }
}

#[test]
fn maps_of_many_jobs_agree_with_one_scratch() {
    let mut scratch = Default::default();
    for (width, height, radius) in [
        (2050, 1100, 2),
        (2050, 1100, 20),
        (1, 90_000, 100),
        (65, 30_000, 1),
        (70_000, 9, 700),
        (1500, 1500, 185),
    ] {
        let bytes = layers(width, height, radius, 1);
        in_each_pool(|| assert!(agreed(&bytes, radius, &mut scratch).cells().contains(&true)));
    }
}

#[test]
fn pollution_that_is_not_charted_does_not_count() {
    let row = |text: &str| {
        Grid::from_cells(text.len(), 1, text.bytes().map(|cell| cell == b'#').collect()).unwrap()
    };
    let polluted = row("#......#..");
    let charted = row(".########.");
    let water = row("........#.");
    let mut frontier = row("##########");
    scan::reference(Layers::new(&polluted, &charted, &water), 2, &mut frontier);
    assert_eq!(frontier, row(".......#.."));
}
