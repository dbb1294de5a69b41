//! Generated flocks have the neighbours and the speed that their plan gives.

use swarmbench_kernels::neighbours::{distance_squared, estimate_pairs};
use swarmbench_scenarios::flocks::{self, Layout, Plan};

const PLAN: Plan =
    Plan { agents: 50_000, frames: 1, radius: 3.0, neighbours: 30.0, layout: Layout::Uniform, seed: 1 };

fn mean_count<const D: usize>(position: &[[f32; D]], radius: f32) -> f64 {
    estimate_pairs(position, radius) / position.len() as f64
}

#[test]
fn agents_have_about_the_neighbours_asked_for_and_four_times_as_many_in_blobs() {
    for (layout, expected) in [(Layout::Uniform, 26.0..32.0), (Layout::Clustered, 85.0..135.0)] {
        let plan = Plan { layout, ..PLAN };
        let means =
            [mean_count(&flocks::generate::<2>(&plan), 3.0), mean_count(&flocks::generate::<3>(&plan), 3.0)];
        assert!(means.iter().all(|mean| expected.contains(mean)), "{layout:?}: {means:?}");
    }
    let widest = flocks::cube(27_000, 1).into_flattened().into_iter().fold(0.0, f32::max);
    assert!((29.99..=30.0).contains(&widest), "{widest}");
}

#[test]
fn a_recording_starts_as_the_single_frame_moves_gently_and_keeps_its_density() {
    for layout in [Layout::Uniform, Layout::Clustered] {
        let plan = Plan { agents: 500, frames: 1000, layout, ..PLAN };
        let position = flocks::generate::<3>(&plan);
        assert_eq!(position[..500], flocks::generate(&Plan { frames: 1, ..plan }));
        let steps =
            position.iter().zip(&position[500..]).map(|(&from, &to)| distance_squared(from, to).sqrt());
        let longest = steps.fold(0.0, f32::max);
        assert!((0.1..=0.15).contains(&longest), "{layout:?}: {longest}");
        let change = mean_count(&position[999 * 500..], 3.0) / mean_count(&position[..500], 3.0);
        assert!((0.85..1.15).contains(&change), "{layout:?}: {change}");
    }
}
