use glam::{Vec2, vec2};
use proptest::{prelude::*, sample::select};
use swarmbench_kernels::lookahead::{self, ColumnsScratch, Rule, Scratch, TypicalScratch};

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

#[derive(Default)]
struct Scratches {
    typical: TypicalScratch,
    columns: ColumnsScratch,
    tuned: Scratch,
}

impl Scratches {
    /// The answer of `typical`, once `columns` and `tuned` are seen to give the same.
    fn agreed(&mut self, position: &[Vec2], heading: &[Vec2], rule: Rule) -> Vec<i32> {
        let [mut typical, mut columns, mut tuned] =
            [-2, -3, -4].map(|unwritten| vec![unwritten; position.len()]);
        lookahead::typical(position, heading, rule, &mut typical, &mut self.typical);
        lookahead::columns(position, heading, rule, &mut columns, &mut self.columns);
        lookahead::tuned(position, heading, rule, &mut tuned, &mut self.tuned);
        assert!(columns == typical, "`columns` differs from `typical`");
        assert!(tuned == typical, "`tuned` differs from `typical`");
        typical
    }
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
        let position = spread.points(count, seed);
        let heading = headings(count);
        let rule = Rule::new(ahead, radius);
        let mut expected = vec![0; count];
        let mut scratch = Scratches::default();
        lookahead::reference(&position, &heading, rule, &mut expected);
        in_each_pool(|| assert_eq!(scratch.agreed(&position, &heading, rule), expected));
    }
}

/// The number of vehicles falls and rises, as it does between the frames of a recording.
#[test]
fn variants_agree_over_many_jobs_with_one_scratch() {
    let mut scratch = Scratches::default();
    let rule = Rule::new(1.1, 1.5);
    for (spread, count) in
        [(Spread::Even, 40_001), (Spread::Row, 3), (Spread::OneOutlier, 9000), (Spread::Lattice, 20_000)]
    {
        let position = spread.points(count, 3);
        let heading = headings(count);
        in_each_pool(|| {
            let blocker = scratch.agreed(&position, &heading, rule);
            for vehicle in (0..count).step_by(499) {
                assert_eq!(blocker[vehicle], lookahead::blocker_of(vehicle, &position, &heading, rule));
            }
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
            let position = spread.points(count, 1);
            let heading = headings(count);
            let rule = Rule::new(ahead, radius);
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
    let position = Spread::PileInAField.points(70_001, 2);
    let heading = headings(70_001);
    let mut answers = Vec::new();
    let mut scratch = Scratch::default();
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

/// Most probes lie at the centre, where the tree can rule out no vehicle, and the others on the ring.
#[test]
fn vehicles_on_a_ring_that_look_at_its_centre_agree() {
    let position: Vec<Vec2> = (0..5003).map(|id| 100.0 * Vec2::from_angle(id as f32)).collect();
    let inwards = |(id, position): (usize, &Vec2)| if id % 7 == 0 { Vec2::ZERO } else { -*position };
    let heading: Vec<Vec2> = position.iter().enumerate().map(inwards).collect();
    let rule = Rule::new(1.0, 101.0);
    let mut expected = vec![7; position.len()];
    lookahead::reference(&position, &heading, rule, &mut expected);
    in_each_pool(|| {
        let mut blocker = vec![7; position.len()];
        lookahead::tuned(&position, &heading, rule, &mut blocker, &mut Scratch::default());
        assert_eq!(blocker, expected);
    });
}
