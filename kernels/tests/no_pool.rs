//! After `stay_on_this_thread`, no kernel starts a thread. There is one test, because it looks at the whole process.

use glam::{IVec2, Vec2};
use swarmbench_engine::{BitGrid, Random, Table};
use swarmbench_kernels::{
    ability, circles, decay, flock, lookahead, nearest,
    neighbours::NeighbourGrid,
    path::{self, Batch, Edit, Map, Paths, Planner, Query, Repair},
    scan, schedule, spread, stay_on_this_thread,
};

/// Grids of this side, and so many agents, would be shared among threads in a pool.
const SIDE: usize = 1024;
const AGENTS: usize = 200_000;

#[test]
fn no_kernel_starts_a_thread() {
    let threads = || std::fs::read_dir("/proc/self/task").map(Iterator::count).ok();
    let before = threads();
    for kernel in [grids, points, decisions, paths] {
        stay_on_this_thread();
        kernel();
    }
    assert_eq!(threads(), before);
    assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok(), "rayon's global pool has been started");
}

fn grids() {
    let mut field = vec![1000; SIDE * SIDE];
    let mut occupied = decay::occupied_tiles(&field, SIDE);
    decay::tuned(&mut field, SIDE, &mut occupied, decay::Rule::new(0, 1));
    assert!(field.iter().all(|&cell| cell == 999));

    let mut pollution = vec![1000; SIDE * SIDE];
    spread::tuned(&mut pollution, SIDE, spread::Rule::new(15_000, 20), &mut Default::default());
    assert!(pollution.iter().all(|&chunk| chunk == 980));

    let [mut known, water, mut frontier] = [(); 3].map(|()| BitGrid::new(4 * SIDE, 4 * SIDE));
    known.set(5, 5, true);
    scan::tuned(scan::Layers::new(&known, &known, &water), 2, &mut frontier, &mut Default::default());
    assert_eq!(frontier.words(), known.words());
}

fn points() {
    let mut random = Random::new(1, 0, 0);
    let mut coordinate = || random.below(1 << 20) as f32 / 1024.0;
    let position: Vec<Vec2> = (0..AGENTS).map(|_| Vec2::new(coordinate(), coordinate())).collect();
    let mut found = vec![-1; AGENTS];
    let rule = lookahead::Rule::new(1.1, 1.5);
    lookahead::tuned(&position, &vec![Vec2::X; AGENTS], rule, &mut found, &mut Default::default());
    assert!(found.iter().any(|&blocker| blocker >= 0));

    nearest::tuned(&position, &position[7..1007], 0.0, &mut found[..1000], &mut Default::default());
    assert_eq!(found[0], 7);

    let flat: Vec<[f32; 2]> = position.iter().map(|point| point.to_array()).collect();
    for k in [0, 3] {
        flock::tuned(
            &flat,
            flock::Rule::new(2.0, k),
            &mut found,
            &mut vec![[0; 2]; AGENTS],
            &mut Default::default(),
        );
        assert!(found.contains(&3));
    }
    let solid: Vec<[f32; 3]> = position.iter().map(|point| point.extend(0.0).to_array()).collect();
    let mut moved = solid.clone();
    circles::tuned(&solid, circles::Rule::new(2.0), &mut moved, &mut Default::default());
    assert_ne!(moved, solid);

    let mut grid = NeighbourGrid::default();
    grid.rebuild(&position, 2.0);
    assert_eq!(grid.nearest_among(position[7], 2.0, |_| true), Some(7));
}

fn decisions() {
    let sword = ability::Ability::new(ability::Role::Melee, 0.0..=2.0, 0.5, ability::Resources::new(0, 0, 0));
    let mut units = Table::<ability::Row>::new();
    units.spawn((0..AGENTS).map(|_| ability::Row {
        distance: 1.0,
        facing: 1.0,
        equipment: 1,
        ..Default::default()
    }));
    let mut fire = vec![0; AGENTS];
    ability::tuned(&ability::Thresholds::new(&[sword]), units.columns(), &mut vec![0; AGENTS], &mut fire);
    assert!(fire.iter().all(|&fired| fired == 1));

    let mut order = [0; 3];
    schedule::tuned(
        schedule::Table::new(&[1, 3, 2], &[1; 3], &[-1; 3]),
        9,
        &mut order,
        &mut Default::default(),
    );
    assert_eq!(order, [1, 2, 0]);
}

fn paths() {
    fn answer(planner: &impl Planner) {
        let goal = |index: i32| IVec2::new(2 * (index % 30), 0);
        let queries: Vec<Query> =
            (0..500).map(|index| Query { start: IVec2::ZERO, goal: goal(index) }).collect();
        let mut paths = Paths::default();
        Batch::new(planner).run(planner, &queries, &mut paths);
        assert_eq!(paths.get(3).cost(), 6.0);
    }

    for mud in [1, 3] {
        let weight = |tile: usize| if tile < 64 { 1 } else { [0, 1, mud, 1, 1, 1, 1][tile % 7] };
        let map = Map::weighted(64, 64, &(0..64 * 64).map(weight).collect::<Vec<u8>>()).unwrap();
        answer(&path::Tuned::new(&map));
        answer(&path::FieldPlanner::new(&map));
        let mut replanner = path::Replanner::new(&map);
        replanner.edit(&[Edit { tile: IVec2::new(9, 9), weight: 0 }]).unwrap();
        answer(&replanner);
    }
}
