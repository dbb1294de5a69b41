use proptest::prelude::*;
use swarmbench_kernels::neighbours::NeighbourGrid;

use crate::{
    in_each_pool,
    points::{Spread, count, radius, spread},
    seeded,
};

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_query_of_any_radius_sees_each_point_within_it_once(
        spread in spread(),
        count in count(),
        (usual, radius) in (radius(), radius()),
        seed: u64,
    ) {
        let points = spread.points(count, seed);
        let mut grid = NeighbourGrid::default();
        grid.rebuild(&points, usual);
        for &centre in points.iter().take(10).chain(&Spread::Lattice.points(10, seed)) {
            let all = (0..).zip(points.iter().map(|point| point.distance_squared(centre)));
            let expected: Vec<(u32, f32)> = all.filter(|&(_, distance)| distance <= radius * radius).collect();
            let mut seen = Vec::new();
            grid.for_each_within(centre, radius, |id, distance| seen.push((id, distance)));
            seen.sort_by_key(|&(id, _)| id);
            assert_eq!(seen, expected);

            let odd = expected.iter().filter(|(id, _)| id % 2 == 1).min_by(|a, b| a.1.total_cmp(&b.1));
            assert_eq!(grid.nearest(centre, radius, |id, _| id % 2 == 1), odd.map(|&(id, _)| id));
            assert_eq!(grid.nearest_among(centre, radius, |id| id % 2 == 1), odd.map(|&(id, _)| id));
        }
    }
}

#[test]
fn points_are_visited_in_one_order_at_any_thread_count() {
    let points = Spread::Even.points(100_000, 1);
    let mut grid = NeighbourGrid::default();
    let mut orders = Vec::new();
    assert_eq!(grid.nearest(points[0], 1e9, |_, _| true), None);
    in_each_pool(|| {
        let mut order = Vec::new();
        grid.rebuild(&points, 1.5);
        grid.for_each_within(points[0], 1e4, |id, _| order.push(id));
        orders.push(order);
    });
    assert!(orders.iter().all(|order| order.len() == points.len() && *order == orders[0]));
}
