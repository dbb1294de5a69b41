//! The planner: its budget, and the distance that its paths keep.

use super::*;

/// A lake across the way from [`HOME`] to [`NEST`], with land only to its south.
fn is_lake(x: usize, y: usize) -> bool {
    (10..14).contains(&x) && y < 33
}

/// The least distance from killer 0 to a cell for which `is_obstacle` holds, until it attacks.
fn clearance(world: World, is_obstacle: impl Fn(Cell) -> bool) -> f64 {
    let cells: Vec<Cell> = Window::around((0, 0), 2 * SIDE, 2 * SIDE)
        .places()
        .map(|(x, y)| Cell::new(x, y))
        .filter(|&cell| is_obstacle(cell))
        .collect();
    let mut least = f64::INFINITY;
    world.until(|world| {
        if world.ground.now % 20 == 0 {
            let to_middle =
                |cell: &Cell| (cell.centre() - world.killers[0].motion.position).abs().max_element();
            least = least.min(f64::from(cells.iter().map(to_middle).min().unwrap()) / 2048.0 - 8.0);
        }
        world.killers[0].state == Attack
    });
    least
}

#[test]
fn paths_keep_their_distance_from_water() {
    for (bbox, most) in [(8.0, 16.0), (40.0, 48.0)] {
        let world = World::staged(&format!("pf-bbox = {bbox}"), &[HOME], is_lake).with(NEST, Species::Nest);
        let kept = clearance(world, |cell| is_lake(cell.chunk_column(), cell.chunk_row()));
        // A straight leg may pass the corner of a cell that it keeps out of.
        assert!((bbox - 8.0..=most).contains(&kept), "{kept} for {bbox}");
    }
}

#[test]
fn paths_go_round_a_nest_while_it_stands_and_straight_once_it_has_fallen() {
    let between = Cell::new(24, 40);
    let to = Change::Aside { killer: 0, to: NEST };
    let mut world =
        World::staged("pf-bbox = 40\nassign-range = 1", &[HOME], |_, _| false).with(between, Species::Nest);
    let mut least = f64::INFINITY;
    world.clone().changed(to).until(|world| {
        least = least.min(world.tiles_from(0, between));
        world.killers[0].state == Idle
    });
    assert!(least >= 40.0, "{least}");
    world.ground.shoot(between, 350);
    assert_eq!(world.changed(to).until_in(0, Walking).killers[0].motion.route, [HOME, NEST]);
}

#[test]
fn a_path_ends_at_its_radius_from_the_target() {
    let world = World::open("pf-radius = 160", 1).until_in(0, Approach);
    assert_eq!(world.killers[0].motion.route, [HOME, Cell::new(34, 40)]);
}

#[test]
fn a_long_search_is_spread_over_ticks_and_shares_the_budget_evenly() {
    let world = World::staged("", &[HOME, HOME], is_lake);
    let world = (0..2).fold(world, |world, killer| world.changed(Change::Aside { killer, to: NEST }));
    let mut spent = vec![0];
    let world = world.until(|world| {
        spent.push(world.ground.counters.nodes_expanded);
        world.ground.counters.paths_planned > 0
    });
    assert!(spent.len() > 5 && spent.windows(2).all(|pair| pair[1] - pair[0] <= 64), "{spent:?}");
    assert_eq!(world.metric("paths_planned"), 2.0, "like searches end in the same tick");
}

#[test]
fn a_nest_that_is_founded_during_a_search_is_avoided() {
    let world = World::staged("pf-bbox = 24\nassign-range = 1", &[HOME], is_lake)
        .changed(Change::Aside { killer: 0, to: NEST });
    let route = world.clone().until_in(0, Walking).killers[0].motion.route.clone();
    let corner = *route.iter().find(|cell| cell.y > 60).unwrap();
    let nodes = world.clone().until_in(0, Walking).ground.counters.nodes_expanded;
    let world =
        world.until(|world| world.ground.counters.nodes_expanded + 64 >= nodes).with(corner, Species::Nest);
    let mut least = f64::INFINITY;
    world.until(|world| {
        least = least.min(world.tiles_from(0, corner));
        world.killers[0].state == Idle
    });
    assert!(least >= 24.0, "{least}");
}

#[test]
fn a_strait_narrower_than_the_box_is_no_way() {
    let is_water = |x: usize, y: usize| x == 12 && y != 20;
    for (bbox, unreachable) in [(8, 0.0), (24, 1.0)] {
        let world = World::staged(&format!("pf-bbox = {bbox}"), &[HOME], is_water).with(NEST, Species::Nest);
        assert_eq!(world.after(600).metric("unreachable_targets"), unreachable);
    }
}
