//! `Neighbours`, as a game uses it.

use proptest::{prelude::*, sample::select};
use swarmbench_engine::Checksum;
use swarmbench_kernels::neighbours::{Among, NO_VALUES, Neighbours, distance_squared, estimate_pairs};

use crate::{
    in_each_pool,
    points::{Spread, count, radius, spread},
    seeded,
};

/// The neighbours of `own`, nearest first.
fn neighbours_of<const D: usize>(position: &[[f32; D]], radius: f32, own: usize) -> Vec<usize> {
    let distance = |other: usize| distance_squared(position[own], position[other]);
    let mut near: Vec<_> =
        (0..position.len()).filter(|&it| it != own && distance(it) <= radius * radius).collect();
    near.sort_by_key(|&other| distance(other).to_bits());
    near
}

/// A term whose first number is opposite for the other agent, and whose second is the same and soon wraps.
fn side_and_distance<const D: usize>(delta: [f32; D], distance_squared: f32) -> [i32; 2] {
    [i32::from(delta[0] > 0.0) - i32::from(delta[0] < 0.0), distance_squared.to_bits() as i32 | 1]
}

fn sides_and_distances<const D: usize>(position: &[[f32; D]], own: usize, near: &[usize]) -> [i32; 2] {
    near.iter().fold([0, 0], |[sides, distances], &other| {
        let delta: [f32; D] = std::array::from_fn(|axis| position[other][axis] - position[own][axis]);
        let [side, distance] = side_and_distance(delta, distance_squared(position[own], position[other]));
        [sides + side, distance.wrapping_add(distances)]
    })
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn lists_and_sums_of_values_follow_the_definition(
        spread in spread(),
        count in count(),
        radius in prop_oneof![4 => radius(), 1 => Just(f32::INFINITY)],
        k in select(&[0, 1, 7, 33, 64][..]),
        seed: u64,
    ) {
        let position = spread.positions::<3>(count, seed);
        let values: Vec<_> = (0..count).map(|agent| [agent as f32, (agent % 7) as f32]).collect();
        let expected: Vec<_> = (0..count).map(|own| neighbours_of(&position, radius, own)).collect();
        let mut neighbours = Neighbours::default();
        in_each_pool(|| {
            neighbours.rebuild(&position, radius);
            for (among, most) in [(Among::All, count), (Among::Nearest(k), k)] {
                let sums = neighbours.sum(among, &values, |pair| [-((pair.other[0] * pair.own[1]) as i64) << 24]);
                for (own, near) in expected.iter().enumerate() {
                    let sum: usize = near.iter().take(most).map(|other| other * (own % 7)).sum();
                    assert_eq!(sums.of(own), [-(sum as i64) << 24]);
                }
            }
            let sums = neighbours.sum_mutual([-1, 1], |pair| side_and_distance(pair.delta, pair.distance_squared));
            for (own, near) in expected.iter().enumerate() {
                assert_eq!(sums.of(own), sides_and_distances(&position, own, near), "agent {own}");
            }
            let nearest = neighbours.nearest(k);
            for (own, near) in expected.iter().enumerate() {
                assert!(nearest.of(own).eq(near.iter().copied().take(k)), "agent {own}");
            }
        });
    }
}

/// The checksums are pinned, so a run at another vector level or on another processor must match them too.
#[test]
fn a_sum_of_floats_has_the_same_bits_everywhere() {
    let position = Spread::Even.positions::<3>(40_000, 1);
    let mut neighbours = Neighbours::default();
    in_each_pool(|| {
        neighbours.rebuild(&position, 7.0);
        let checksums = [Among::All, Among::Nearest(5)].map(|among| {
            let sums =
                neighbours.sum(among, NO_VALUES, |pair| [pair.delta[0] / pair.distance_squared.sqrt()]);
            let row = |agent: usize| Checksum::of_row(agent as u64, sums.of(agent)[0].to_bits().into());
            (0..position.len()).map(row).sum::<Checksum>().to_string()
        });
        assert_eq!(checksums, ["43e9379b04f0dba1", "0e6bf0bd399535d4"]);
    });
}

/// 70,000 agents are several jobs even on one thread, and in the pile a leaf is near more than a batch of others.
#[test]
fn a_mutual_sum_is_the_same_however_it_is_cut_into_jobs() {
    for (spread, agents) in [(Spread::Even, 70_000), (Spread::PileInAField, 5000)] {
        let position = spread.positions::<2>(agents, 1);
        let mut neighbours = Neighbours::default();
        neighbours.rebuild(&position, 5.0);
        let sums =
            neighbours.sum(Among::All, NO_VALUES, |it| side_and_distance(it.delta, it.distance_squared));
        let expected: Vec<_> = (0..agents).map(|agent| sums.of(agent)).collect();
        // The signs do not fit this term, so its sums show which agent of each pair asked.
        let mut one_sided = None;
        in_each_pool(|| {
            let sums = neighbours.sum_mutual([-1, 1], |it| side_and_distance(it.delta, it.distance_squared));
            assert!((0..agents).all(|agent| sums.of(agent) == expected[agent]), "{spread:?}");
            let sums = neighbours.sum_mutual([0], |_| [1]);
            let asked: Vec<_> = (0..agents).map(|agent| sums.of(agent)).collect();
            assert!(*one_sided.get_or_insert_with(|| asked.clone()) == asked, "{spread:?}");
        });
    }
}

/// On a spiral that closes in, each agent is nearer to the middle than all before it.
#[test]
fn a_list_that_keeps_improving_stays_exact() {
    let turn = |step: usize| (glam::Vec2::from_angle(step as f32) * (100.0 - step as f32 * 1e-4)).to_array();
    let inner = (0..16).map(|step| (glam::Vec2::from_angle(step as f32 * 0.39) * 60.0).to_array());
    let position: Vec<_> = inner.chain((0..30_000).map(turn)).collect();
    let values: Vec<_> = (0..position.len()).map(|agent| [agent as f32]).collect();
    let mut neighbours = Neighbours::default();
    neighbours.rebuild(&position, f32::INFINITY);
    let sums = neighbours.sum(Among::Nearest(64), &values, |pair| [pair.other[0] as i32]);
    for own in 0..20 {
        let sum: usize = neighbours_of(&position, f32::INFINITY, own)[..64].iter().sum();
        assert_eq!(sums.of(own), [sum as i32]);
    }
}

#[test]
fn an_agent_that_is_not_finite_spoils_no_other() {
    let mut position = Spread::Even.positions::<2>(9000, 1);
    for (agent, bad) in
        [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY].repeat(50).into_iter().enumerate()
    {
        position[agent * 41][agent / 4 % 2] = bad;
    }
    let mut neighbours = Neighbours::default();
    neighbours.rebuild(&position, 4.0);
    for (among, most) in [(Among::All, usize::MAX), (Among::Nearest(9), 9)] {
        let sums = neighbours.sum(among, NO_VALUES, |_| [1]);
        for own in (0..position.len()).step_by(13) {
            assert_eq!(sums.of(own), [neighbours_of(&position, 4.0, own).len().min(most) as i32]);
        }
    }
    let sums = neighbours.sum_mutual([1], |_| [1]);
    for own in (0..position.len()).step_by(13) {
        assert_eq!(sums.of(own), [neighbours_of(&position, 4.0, own).len() as i32]);
    }
}

#[test]
fn a_block_that_was_never_built_has_no_agents() {
    let mut neighbours = Neighbours::<2>::default();
    neighbours.sum(Among::All, &[[0.0]; 0], |_| [1]);
    neighbours.sum_mutual([1], |_| [1]);
    let asked = std::panic::catch_unwind(move || neighbours.nearest(3).of(0).count());
    assert!(asked.is_err());
}

#[test]
fn the_estimate_of_pairs_is_exact_for_few_and_close_for_many() {
    for (spread, agents, tolerance) in [
        (Spread::Even, 0, 0.0),
        (Spread::Even, 1, 0.0),
        (Spread::Lattice, 1024, 1e-9),
        (Spread::OneSpot, 3000, 1e-9),
        (Spread::Even, 50_000, 0.2),
        (Spread::PileInAField, 10_000, 0.2),
    ] {
        let mut position = spread.positions::<2>(agents, 1);
        position.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut neighbours = Neighbours::default();
        neighbours.rebuild(&position, 6.0);
        let sums = neighbours.sum(Among::All, NO_VALUES, |_| [1]);
        let pairs: f64 = (0..agents).map(|agent| f64::from(sums.of(agent)[0])).sum();
        assert!((estimate_pairs(&position, 6.0) - pairs).abs() <= tolerance * pairs, "{spread:?}");
    }
}
