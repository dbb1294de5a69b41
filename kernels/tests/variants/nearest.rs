use glam::{UVec2, Vec2, uvec2, vec2};
use proptest::prelude::*;
use swarmbench_engine::Random;
use swarmbench_kernels::nearest::{self, LatticeIndex, Scratch, TargetIndex, TypicalScratch};

use crate::{
    points::{Spread, count, radius, spread},
    seeded, side,
};

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn variants_agree(
        targets in (spread(), count()),
        seekers in (spread(), count()),
        clear in prop_oneof![Just(0.0), radius()],
        seed: u64,
    ) {
        let targets = targets.0.points(targets.1, seed);
        let seekers = seekers.0.points(seekers.1, !seed);
        let mut expected = vec![7; seekers.len()];
        let mut taken = vec![7; seekers.len()];
        nearest::reference(&targets, &seekers, clear, &mut expected);
        nearest::tuned(&targets, &seekers, clear, &mut taken, &mut Scratch::default());
        assert_eq!(taken, expected);

        let mut scratch = TypicalScratch::default();
        nearest::typical(&seekers, &[], clear, &mut [], &mut scratch);
        taken.fill(7);
        nearest::typical(&targets, &seekers, clear, &mut taken, &mut scratch);
        assert_eq!(taken, expected);
    }

    #[test]
    fn the_index_follows_a_list_through_inserts_and_removals(spread in spread(), count in count(), seed: u64) {
        let points = spread.points(count, seed);
        let mut random = Random::new(seed, 0, 0);
        let mut list: Vec<(u32, Vec2)> = (0..).zip(points[..count / 4].iter().copied()).collect();
        let mut index = TargetIndex::default();
        index.rebuild(&points[..count / 4]);
        for (id, &point) in (0..).zip(&points).skip(count / 4) {
            let other = random.below(count as u64) as u32;
            let place = points[other as usize];
            let distance = |target: &(u32, Vec2)| target.1.distance_squared(place);
            assert_eq!(index.nearest(place), list.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))));
            match random.below(100) {
                0 => {
                    let mut removed = Vec::new();
                    index.remove_within(place, 2.5, |id| removed.push(id));
                    removed.sort_unstable();
                    let near = list.extract_if(.., |target| distance(target) <= 6.25);
                    assert_eq!(removed, near.map(|(id, _)| id).collect::<Vec<_>>());
                }
                1..40 => {
                    let held = list.extract_if(.., |target| target.0 == other).count() == 1;
                    assert_eq!(index.remove(other, place), held);
                }
                _ => {}
            }
            index.insert(id, point);
            list.push((id, point));
            assert_eq!(index.len(), list.len());
        }
    }

    #[test]
    fn the_lattice_follows_a_list_at_any_range(width in side(), height in side(), crowd in 1..60_usize, seed: u64) {
        let width = width as u32 * 3 + 1;
        let height = height as u32 + 1;
        let mut random = Random::new(seed, 0, 0);
        let mut index = LatticeIndex::new(width, height);
        let mut list = Vec::<UVec2>::new();
        for _ in 0..100 {
            let [tile, seeker] = [(); 2].map(|()| uvec2(random.below(width.into()) as u32, random.below(height.into()) as u32));
            list.retain(|&other| other != tile);
            list.push(tile);
            index.set(tile, true);
            list.drain(..list.len().saturating_sub(crowd)).for_each(|oldest| index.set(oldest, false));
            let range = [0, 5, 8, 30, 100, u32::MAX][random.below(6) as usize];
            let distance = |tile: &UVec2| tile.as_ivec2().distance_squared(seeker.as_ivec2()) as u64;
            let in_range = list.iter().copied().filter(|tile| distance(tile) <= u64::from(range).pow(2));
            assert_eq!(index.nearest(seeker, range), in_range.clone().min_by_key(|tile| (distance(tile), tile.y, tile.x)));
            let is_even = |tile: UVec2| tile.x.is_multiple_of(2);
            let accepted = in_range.filter(|&tile| is_even(tile));
            assert_eq!(index.nearest_among(seeker, range, is_even), accepted.min_by_key(|tile| (distance(tile), tile.y, tile.x)));
        }
    }
}

/// Linear search would be 10¹⁰ tests for each of these inputs, so a quadratic path would stall the
/// test. With `clear` 0, a turn removes the targets on one spot, so any turn can be checked alone.
#[test]
fn large_degenerate_inputs_are_exact_on_sampled_turns() {
    let mut scratch = Scratch::default();
    for spread in Spread::ALL {
        for start in [spread, Spread::OneSpot, Spread::FarClusters] {
            let targets = spread.points(60_000, 1);
            let seekers = start.points(70_000, 2);
            let mut taken = vec![7; seekers.len()];
            nearest::tuned(&targets, &seekers, 0.0, &mut taken, &mut scratch);
            assert!(taken[0] >= 0 && taken[69_999] == -1);
            for turn in (0..seekers.len()).step_by(6_999) {
                let Ok(took) = usize::try_from(taken[turn]) else { continue };
                let rank = |id: usize| (targets[id].distance_squared(seekers[turn]), id);
                let mut later = taken[turn + 1..].iter().filter_map(|&id| usize::try_from(id).ok());
                assert!(later.all(|id| rank(took) < rank(id)), "{spread:?} from {start:?}, turn {turn}");
            }
        }
    }
}

#[test]
fn the_index_is_exact_at_the_centre_of_a_ring() {
    let mut left: Vec<(u32, Vec2)> = (0..5000).map(|id| (id, 100.0 * Vec2::from_angle(id as f32))).collect();
    let mut index = TargetIndex::default();
    index.rebuild(&left.iter().map(|&(_, position)| position).collect::<Vec<_>>());
    for _ in 0..100 {
        let row = (0..left.len()).min_by_key(|&row| left[row].1.length_squared().to_bits()).unwrap();
        let (id, position) = left.remove(row);
        assert_eq!(index.nearest(Vec2::ZERO), Some((id, position)));
        assert!(index.remove(id, position));
    }
}

#[test]
fn clearing_is_inclusive_and_centred_on_the_target() {
    let targets = [vec2(10.0, 0.0), vec2(-10.0, 0.0), vec2(26.0, 0.0), vec2(26.5, 0.0)];
    let mut taken = [7; 4];
    nearest::reference(&targets, &[Vec2::ZERO; 4], 16.0, &mut taken);
    assert_eq!(taken, [0, 1, 3, -1]);
}
