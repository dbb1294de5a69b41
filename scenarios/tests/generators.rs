//! The generated inputs have the statistics that the kernels' definitions give.

use glam::Vec2;
use swarmbench_kernels::{decay, lookahead};
use swarmbench_scenarios::{
    fields, targets,
    traffic::{self, Layout, Order},
};

fn share(flags: impl ExactSizeIterator<Item = bool>) -> f64 {
    let all = flags.len();
    flags.filter(|&flag| flag).count() as f64 / all as f64
}

fn blocked(layout: Layout, order: Order) -> f64 {
    let (position, heading) = traffic::generate(100_000, layout, order, 0.05, 1);
    assert!(heading.iter().all(|heading| heading.is_normalized()));
    let mut blocker = vec![0; 100_000];
    let rule = lookahead::Rule::new(1.1, 1.5);
    lookahead::tuned(&position, &heading, rule, &mut blocker, &mut Default::default());
    share(blocker.iter().map(|&blocker| blocker >= 0))
}

#[test]
fn a_shape_is_nearly_square_and_lacks_less_than_a_row() {
    let shapes = [0, 1, 13, 65, 5000, 65_537, 100_000, 256_000, 16_000_000].map(fields::shape);
    let expected =
        [(0, 0), (1, 1), (4, 3), (8, 8), (100, 50), (256, 256), (400, 250), (512, 500), (4000, 4000)];
    assert_eq!(shapes, expected);
    for cells in (4..3000).chain([999_983, 2 * 999_983]) {
        let (width, height) = fields::shape(cells);
        assert!((height..=2 * height).contains(&width) && cells - width * height < width, "{cells}");
    }
}

#[test]
fn active_is_the_share_of_tiles_that_hold_chemical() {
    for (active, tiles) in [(0.0, 0), (0.01, 2), (0.5, 100), (1.0, 200)] {
        let field = fields::pheromone(1217, 577, active, 3);
        assert_eq!(decay::occupied_tiles(field.cells(), 1217).count_ones(), tiles);
    }
}

#[test]
fn half_of_a_cloud_is_over_the_threshold_and_neighbours_are_alike() {
    let map = fields::pollution(1001, 999, 1);
    assert!((share(map.cells().iter().map(|&held| held >= 15_000)) - 0.5).abs() < 0.05);
    assert!(map.row(500).windows(2).all(|pair| pair[0].abs_diff(pair[1]) < 1_000));
}

#[test]
fn layers_cover_their_shares() {
    for (layer, expected) in fields::layers(3000, 2000, 1).iter().zip([0.18, 0.63, 0.09]) {
        let covered = share(layer.cells().iter().copied());
        assert!((covered - expected).abs() < 0.02, "{covered} is not {expected}");
    }
}

#[test]
fn layouts_block_their_shares_in_either_order() {
    for (layout, expected) in [(Layout::Uniform, 0.30), (Layout::Clustered, 0.96)] {
        let blocked_share = blocked(layout, Order::Random);
        assert!((blocked_share - expected).abs() < 0.015, "{layout:?}: {blocked_share}");
        assert_eq!(blocked(layout, Order::Spatial), blocked_share);
    }
}

#[test]
fn vehicles_on_a_road_are_two_to_four_tiles_apart() {
    let (position, heading) = traffic::generate(5_000, Layout::Lanes, Order::Random, 0.05, 2);
    let eastward = || position.iter().zip(&heading).filter(|(_, heading)| **heading == Vec2::X);
    let road = eastward().next().unwrap().0.y;
    let mut places: Vec<f32> = eastward().filter(|(at, _)| at.y == road).map(|(at, _)| at.x).collect();
    places.sort_by(f32::total_cmp);
    assert!(places.len() > 50 && places.windows(2).all(|pair| (1.999..4.001).contains(&(pair[1] - pair[0]))));
    assert!((share(heading.iter().map(|heading| heading.x == 0.0)) - 0.5).abs() < 0.05);
}

#[test]
fn spatial_order_keeps_neighbours_together() {
    let walk = |order| {
        let (position, _) = traffic::generate(10_000, Layout::Uniform, order, 0.05, 1);
        position.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>()
    };
    assert!(walk(Order::Spatial) * 20.0 < walk(Order::Random));
}

#[test]
fn crowded_seekers_start_in_one_square() {
    assert_eq!(targets::generate(10_000, targets::Layout::Uniform, 1).1.len(), 1_000);
    let (targets, seekers) = targets::generate(10_000, targets::Layout::Crowded, 1);
    assert_eq!((targets.len(), seekers.len()), (10_000, 100));
    assert!(seekers.iter().all(|seeker| (*seeker - 1000.0).abs().max_element() <= 100.0));
}
