use proptest::{prelude::*, sample::select};
use swarmbench_kernels::{
    flock::{self, ColumnsScratch, Rule, Tally, TypicalScratch},
    neighbours::Neighbours,
};

use crate::{
    in_each_pool,
    points::{Spread, count, positive_radius, spread},
    seeded,
};

/// Kept from call to call, so that what one input leaves behind meets the next.
#[derive(Default)]
struct Scratch<const D: usize> {
    typical: TypicalScratch<D>,
    columns: ColumnsScratch<D>,
    tuned: Neighbours<D>,
}

fn tallies<const D: usize>(
    agents: usize,
    variant: impl FnOnce(&mut [i32], &mut [[i32; D]]),
) -> Vec<Tally<D>> {
    let mut count = vec![-7; agents];
    let mut offset = vec![[-7; D]; agents];
    variant(&mut count, &mut offset);
    count.into_iter().zip(offset).map(|(count, offset)| Tally { count, offset }).collect()
}

fn tuned<const D: usize>(position: &[[f32; D]], rule: Rule, scratch: &mut Neighbours<D>) -> Vec<Tally<D>> {
    tallies(position.len(), |count, offset| flock::tuned(position, rule, count, offset, scratch))
}

fn assert_all_agree<const D: usize>(position: &[[f32; D]], rule: Rule, scratch: &mut Scratch<D>) {
    let agents = position.len();
    let expected = tallies(agents, |count, offset| flock::reference(position, rule, count, offset));
    in_each_pool(|| {
        let Scratch { typical, columns, .. } = scratch;
        assert!(
            tallies(agents, |count, offset| flock::typical(position, rule, count, offset, typical))
                == expected
        );
        assert!(
            tallies(agents, |count, offset| flock::columns(position, rule, count, offset, columns))
                == expected
        );
        assert!(tuned(position, rule, &mut scratch.tuned) == expected);
    });
}

/// For inputs too large for all pairs: some agents against the definition, and all across thread counts.
fn assert_tuned_is_right<const D: usize>(position: &[[f32; D]], rule: Rule, scratch: &mut Neighbours<D>) {
    let mut answers = Vec::new();
    in_each_pool(|| answers.push(tuned(position, rule, scratch)));
    assert!(answers.iter().all(|answer| *answer == answers[0]));
    for own in (0..position.len()).step_by(position.len() / 7) {
        assert_eq!(answers[0][own], flock::tally_of(position, rule, own), "agent {own}, {rule:?}");
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn every_variant_gives_the_answer_of_the_reference(
        spread in spread(),
        counts in [count(), count()],
        radius in positive_radius(),
        k in prop_oneof![Just(0), select(&[1, 10, 15, 16, 17, 64][..])],
        seed: u64,
    ) {
        let rule = Rule::new(radius, k);
        if seed % 2 == 0 {
            let mut scratch = Scratch::<2>::default();
            counts.iter().for_each(|&count| assert_all_agree(&spread.positions(count, seed), rule, &mut scratch));
        } else {
            let mut scratch = Scratch::<3>::default();
            counts.iter().for_each(|&count| assert_all_agree(&spread.positions(count, seed), rule, &mut scratch));
        }
    }
}

#[test]
fn the_reference_follows_the_definition() {
    let position = [[0.0, 0.0], [0.0, 2.0], [-2.0, 0.0], [0.0, 0.0], [0.7, -0.7], [2.0, 0.1]];
    let tally = |k| flock::tally_of(&position, Rule::new(2.0, k), 0);
    assert_eq!(tally(0), Tally { count: 4, offset: [358 - 1024, 1024 - 358] });
    assert_eq!(tally(1), Tally { count: 1, offset: [0, 0] });
    assert_eq!(tally(3), Tally { count: 3, offset: [358, 1024 - 358] });
    assert_eq!(tally(64), tally(0));
}

#[test]
fn tuned_agrees_with_the_grid_over_many_bands() {
    fn check<const D: usize>(spread: Spread, agents: usize, k: usize, scratch: &mut Scratch<D>) {
        let position = spread.positions::<D>(agents, 3);
        let rule = Rule::new(2.5, k);
        let expected = tallies(agents, |count, offset| {
            flock::typical(&position, rule, count, offset, &mut scratch.typical)
        });
        in_each_pool(|| {
            assert!(tuned(&position, rule, &mut scratch.tuned) == expected, "{spread:?}, k = {k}")
        });
    }
    let mut plane = Scratch::<2>::default();
    let mut space = Scratch::<3>::default();
    for k in [0, 10] {
        for (spread, agents) in [
            (Spread::Even, 70_001),
            (Spread::Lattice, 20_000),
            (Spread::Diagonal, 4097),
            (Spread::OneOutlier, 33_000),
            (Spread::PileInAField, 9000),
        ] {
            check(spread, agents, k, &mut plane);
            check(spread, agents, k, &mut space);
        }
    }
}

#[test]
fn the_nearest_are_found_among_many_at_any_spread() {
    let mut plane = Neighbours::<2>::default();
    let mut space = Neighbours::<3>::default();
    for (spread, k) in Spread::ALL.into_iter().zip([10, 64, 1].into_iter().cycle()) {
        assert_tuned_is_right(&spread.positions(20_000, 1), Rule::new(1e12, k), &mut plane);
        assert_tuned_is_right(&spread.positions(20_000, 2), Rule::new(f32::MAX, k), &mut space);
    }
}
