use proptest::{prelude::*, sample::select};
use swarmbench_kernels::{
    circles::{self, Rule, TypicalScratch},
    neighbours::Neighbours,
};

use crate::{
    in_each_pool,
    points::{Spread, count, positive_radius, spread},
    seeded,
};

fn bits(agents: usize, variant: impl FnOnce(&mut [[f32; 3]])) -> Vec<[u32; 3]> {
    let mut result = vec![[f32::NAN; 3]; agents];
    variant(&mut result);
    assert!(result.as_flattened().iter().all(|coordinate| coordinate.is_finite()));
    result.into_iter().map(|position| position.map(f32::to_bits)).collect()
}

/// The model as published, or `None` for an agent with another within 1e-4 of the radius.
#[allow(clippy::approx_constant)]
fn moved_in_f64(position: &[[f32; 3]], radius: f64, own: usize) -> Option<[f64; 3]> {
    let own = glam::Vec3::from(position[own]).as_dvec3();
    let mut sum = glam::DVec3::ZERO;
    let mut count = 0.0;
    for &other in position {
        let delta = glam::Vec3::from(other).as_dvec3() - own;
        let distance = delta.length();
        if (distance - radius).abs() <= 1e-4 {
            return None;
        }
        if 0.0 < distance && distance < radius {
            sum += delta / distance * 0.05 * (-2.0 * 3.141 * distance / radius).sin();
            count += 1.0;
        }
    }
    Some((own + sum / f64::max(count, 1.0)).to_array())
}

fn assert_near_f64(position: &[[f32; 3]], radius: f32, own: usize, result: [f32; 3]) {
    if let Some(exact) = moved_in_f64(position, radius.into(), own) {
        let error = glam::Vec3::from(result).as_dvec3().distance(exact.into());
        assert!(error < 1e-4, "agent {own} is off by {error}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_variant_gives_the_bits_of_the_reference(
        spread in spread(),
        count in count(),
        radius in positive_radius(),
        seed: u64,
    ) {
        let position = spread.positions(count, seed);
        let rule = Rule::new(radius);
        let expected = bits(count, |result| circles::reference(&position, rule, result));
        let mut grid = TypicalScratch::default();
        let mut neighbours = Neighbours::default();
        in_each_pool(|| {
            assert!(bits(count, |result| circles::typical(&position, rule, result, &mut grid)) == expected);
            assert!(bits(count, |result| circles::tuned(&position, rule, result, &mut neighbours)) == expected);
        });
    }

    #[test]
    fn a_step_is_within_a_ten_thousandth_of_f64(
        spread in select(&[Spread::Even, Spread::Lattice, Spread::Row, Spread::PileInAField][..]),
        radius in prop_oneof![0.01..8.0_f32, Just(1e4), Just(f32::MAX)],
        shift in select(&[0.0, 980.0, -980.0][..]),
        seed: u64,
    ) {
        let position: Vec<_> = spread.positions(80, seed).iter().map(|at| at.map(|x| x + shift)).collect();
        for own in 0..position.len() {
            assert_near_f64(&position, radius, own, circles::moved(&position, Rule::new(radius), own));
        }
    }
}

#[test]
fn the_polynomial_follows_the_sine() {
    for step in 1..2000 {
        let position = [[0.0; 3], [step as f32 / 1000.0, 0.0, 0.0]];
        let exact = moved_in_f64(&position, 2.0, 0).unwrap();
        assert!((f64::from(circles::moved(&position, Rule::new(2.0), 0)[0]) - exact[0]).abs() < 3e-6);
    }
}

#[test]
fn an_agent_too_near_to_square_still_counts_in_the_mean() {
    let position = [[0.0; 3], [1e-30, 0.0, 0.0], [-0.0; 3], [0.5, 0.0, 0.0]];
    assert!((circles::moved(&position, Rule::new(2.0), 0)[0] + 0.025).abs() < 1e-5);
}

#[test]
fn a_sum_beyond_32_bits_is_exact() {
    let mut position = vec![[0.5, 0.0, 0.0]; 42_000];
    position[0] = [0.0; 3];
    let mut result = position.clone();
    circles::tuned(&position, Rule::new(2.0), &mut result, &mut Neighbours::default());
    assert_eq!(result[0], circles::moved(&position, Rule::new(2.0), 0));
    assert!((result[0][0] + 0.05).abs() < 1e-5);
}
