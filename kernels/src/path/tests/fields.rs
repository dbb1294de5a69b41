//! Flow fields, and when `Tuned` takes one.

use super::*;

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn every_tile_of_a_field_has_the_least_cost_and_a_step_that_keeps_it(width in 1..70_usize, height in 1..70_usize, seed: u64) {
        let random = &mut Random::new(seed, 0, 0);
        let map = match random.below(10) {
            0 => rooms(random),
            1..4 => under_any_rules(&weighted(width, height, random), random),
            _ => under_any_rules(&mask(width, height, random), random),
        };
        let goal = queries(&map, 1, random)[0].start;
        // Filled over a field of another map, so that anything left behind would show.
        let mut field = FieldPlanner::new(&grid(30, 30, random)).field(IVec2::ONE);
        FieldPlanner::new(&map).fill(goal, &mut field);
        prop_assert_eq!(field.cost(goal), if map.node(goal).is_some() { 0.0 } else { f64::INFINITY });
        prop_assert_eq!(field.cost(IVec2::NEG_ONE), f64::INFINITY);
        for tile in map.tiles().filter(|&tile| tile != goal) {
            // Costs that satisfy Bellman's equation are the least.
            let through = |direction: usize| {
                let step = map.node(tile).and_then(|_| map.walk(tile, leg::Leg::new(direction, 1)).ok());
                step.map_or(f64::INFINITY, |step| step.length() + field.cost(tile + leg::STEPS[direction]))
            };
            let least = (0..8).map(through).fold(f64::INFINITY, f64::min);
            let chosen = field.next_step(tile).map_or(f64::INFINITY, |step| through(leg::direction_of(step)));
            for cost in [field.cost(tile), chosen] {
                prop_assert!(cost == least || (cost - least).abs() < 1e-6, "{tile}: {cost} for {least}");
            }
        }
        prop_assert_eq!(field.next_step(goal), None);
    }
}

#[test]
fn a_field_takes_at_most_twelve_bytes_a_tile() {
    let random = &mut Random::new(4, 0, 0);
    for map in [grid(300, 200, random), weighted(300, 200, random)] {
        let field = FieldPlanner::new(&map).field(map.tile(map.open_nodes().nth(20_000).unwrap()));
        assert!((10 * 300 * 200..=12 * 300 * 200).contains(&field.bytes()), "{}", field.bytes());
    }
}

#[test]
fn a_jump_may_be_longer_than_the_ring_of_buckets() {
    let mut open = vec![true; 3 * 3000];
    open[3000..5990].fill(false);
    let map = Map::grid(3000, 3, &open).unwrap();
    assert_eq!(FieldPlanner::new(&map).field(IVec2::ZERO).cost(IVec2::new(0, 2)), 2.0 * 2990.0 + 2.0);
}

#[test]
fn tuned_takes_a_field_for_a_crowd_and_searches_for_the_rest() {
    let open: Vec<bool> = (0..200 * 200).map(|at| at % 7 != 0 || at / 200 % 5 != 2).collect();
    let map = Map::grid(200, 200, &open).unwrap().changing();
    let crowd: Vec<Query> =
        (0..400).map(|index| query((index % 200, index / 200 * 199), (101, 100))).collect();
    let others: Vec<Query> = (0..50).map(|index| query((index, 0), (index + 9, 30))).collect();
    let field = answer(&FieldPlanner::new(&map), &crowd).nodes_expanded();
    let searches = answer(&JumpPoints::new(&map).unwrap(), &others).nodes_expanded();
    let tuned = answer(&Tuned::new(&map), &[crowd, others].concat()).nodes_expanded();
    assert!((searches + field / 2..=searches + field).contains(&tuned), "{tuned} for {field} and {searches}");
}

#[test]
fn a_crowd_on_a_changing_map_is_worth_no_tables() {
    let map = Map::grid(3, 3, &[true; 9]).unwrap().changing();
    let crowd = vec![query((0, 0), (2, 2)); 50_000];
    assert!(Tuned::for_batch(&map, crowd.len(), 0.0).has_hierarchy());
    assert!(!Tuned::for_queries(&map, &crowd, 0.0).has_hierarchy());
    assert!(!Tuned::new(&map).has_hierarchy());
}

#[test]
fn a_goal_that_is_walled_in_costs_a_crowd_no_search() {
    let mut map = Map::weighted(60, 60, &[2, 1, 1].repeat(1200)).unwrap().changing();
    leg::STEPS.into_iter().for_each(|step| map.set(step + 30, 0).unwrap());
    let crowd: Vec<Query> = (0..60).map(|x| query((x, 0), (30, 30))).collect();
    let paths = answer(&Tuned::for_queries(&map, &crowd, 0.0), &crowd);
    assert!(paths.iter().all(|path| path.cost().is_infinite()));
    assert_eq!(paths.nodes_expanded(), 1);
}
