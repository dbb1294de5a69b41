use glam::{Vec2, vec2};
use proptest::{prelude::*, sample::select};
use swarmbench_kernels::lookahead::{self, Rule, Scratch};

use crate::{
    in_each_pool,
    points::{Spread, count, radius, spread},
    seeded,
};

fn headings(count: usize) -> Vec<Vec2> {
    [Vec2::X, Vec2::NEG_Y, vec2(-0.6, 0.8), Vec2::ZERO, vec2(3.0, 4.0)]
        .into_iter()
        .cycle()
        .take(count)
        .collect()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn variants_agree(
        spread in spread(),
        count in count(),
        ahead in select(&[0.0, 0.5, 1.1, -2.0, 1e9, f32::MAX][..]),
        radius in radius(),
        seed: u64,
    ) {
        let (position, heading, rule) = (spread.points(count, seed), headings(count), Rule::new(ahead, radius));
        let (mut expected, mut scratch) = (vec![0; count], Scratch::default());
        lookahead::reference(&position, &heading, rule, &mut expected);
        in_each_pool(|| {
            let mut blocker = vec![7; count];
            lookahead::tuned(&position, &heading, rule, &mut blocker, &mut scratch);
            assert_eq!(blocker, expected);
        });
    }
}

/// All pairs would be 10¹⁰ tests for each of these inputs, so a quadratic path would stall the test.
#[test]
fn large_degenerate_inputs_are_exact_on_sampled_rows() {
    let mut scratch = Scratch::default();
    for (index, spread) in Spread::ALL.into_iter().enumerate() {
        for (ahead, radius) in [(1.1, 1.5), (0.0, 0.0), (1.1, 3e9), (1e9, 1e10)] {
            let count = 100_003 - 1000 * index;
            let (position, heading, rule) =
                (spread.points(count, 1), headings(count), Rule::new(ahead, radius));
            let mut blocker = vec![7; count];
            lookahead::tuned(&position, &heading, rule, &mut blocker, &mut scratch);
            for vehicle in (0..count).step_by(1999).chain([1, count / 2, count - 1]) {
                let expected = lookahead::blocker_of(vehicle, &position, &heading, rule);
                assert_eq!(blocker[vehicle], expected, "{spread:?}, {rule:?}, vehicle {vehicle}");
            }
        }
    }
}

#[test]
fn many_chunks_and_bands_give_one_answer_at_any_thread_count() {
    let (position, heading) = (Spread::PileInAField.points(70_001, 2), headings(70_001));
    let (mut answers, mut scratch) = (Vec::new(), Scratch::default());
    in_each_pool(|| {
        let mut blocker = vec![7; position.len()];
        lookahead::tuned(&position, &heading, Rule::new(1.1, 1.5), &mut blocker, &mut scratch);
        answers.push(blocker);
    });
    assert!(answers.iter().all(|answer| *answer == answers[0]));
}

#[test]
fn the_radius_is_inclusive_and_ties_go_to_the_lowest_index() {
    let position = [vec2(-1.0, 0.0), vec2(0.0, 1.5), vec2(0.0, -1.5), vec2(50.0, 0.0)];
    let mut blocker = [0; 4];
    lookahead::reference(&position, &[Vec2::X; 4], Rule::new(1.0, 1.5), &mut blocker);
    assert_eq!(blocker, [1, -1, -1, -1]);
}
