//! Every repaired planner against planners that are built anew.

use super::*;

/// Mostly a few tiles close together, some of them twice. `weights` are those that a tile may get.
fn edits(map: &Map, weights: &[u8], random: &mut Random) -> Vec<Edit> {
    let tiles: Vec<IVec2> = map.tiles().collect();
    let mut tile = IVec2::ZERO;
    let count = [0, 1, 1, 3, 5, 12, 80][random.below(7) as usize];
    let edit = |_| {
        tile += leg::STEPS[random.below(8) as usize] * random.below(2) as i32;
        if random.below(4) == 0 || !tiles.contains(&tile) {
            tile = tiles[random.below(tiles.len() as u64) as usize];
        }
        Edit { tile, weight: weights[random.below(weights.len() as u64) as usize] }
    };
    (0..count).map(edit).collect()
}

/// A planner with the working memory that it keeps from frame to frame.
struct Kept<P: Repair> {
    planner: P,
    batch: Batch<P>,
}

impl<P: Repair> Kept<P> {
    fn new(planner: P) -> Self {
        Self { batch: Batch::new(&planner), planner }
    }

    fn frame(&mut self, map: &Map, edits: &[Edit], queries: &[Query]) -> Paths {
        self.planner.edit(edits).unwrap();
        let mut paths = Paths::default();
        self.batch.run(&self.planner, queries, &mut paths);
        for (path, &query) in paths.iter().zip(queries) {
            assert_eq!(path.walk(map, query), Ok(()), "{query:?}");
        }
        paths
    }

    fn costs(&mut self, map: &Map, edits: &[Edit], queries: &[Query]) -> Vec<f64> {
        self.frame(map, edits, queries).iter().map(|path| path.cost()).collect()
    }
}

fn all_follow(mut map: Map, weights: &[u8], random: &mut Random) {
    let mut reference = Kept::new(Reference::new(&map));
    let mut astar = Kept::new(AStar::new(&map));
    let mut jump_points = JumpPoints::new(&map).map(Kept::new);
    let mut replanner = Kept::new(Replanner::new(&map));
    let mut on_subgoals = Kept::new(Replanner::with_subgoals(&map));
    for frame in 0..16 {
        let edits = edits(&map, weights, random);
        map = map.edited(edits.iter().map(|edit| (edit.tile, edit.weight))).unwrap();
        let queries = queries(&map, [0, 2, 24, 24][random.below(4) as usize], random);
        let expected = costs(&map, &AStar::new(&map), &queries);
        assert_eq!(reference.costs(&map, &edits, &queries), expected, "reference, frame {frame}");
        assert_eq!(astar.costs(&map, &edits, &queries), expected, "astar, frame {frame}");
        assert_eq!(replanner.costs(&map, &edits, &queries), expected, "replanner, frame {frame}");
        assert_eq!(on_subgoals.costs(&map, &edits, &queries), expected, "subgoals, frame {frame}");
        if let Some(jump_points) = &mut jump_points {
            assert_eq!(jump_points.costs(&map, &edits, &queries), expected, "jump points, frame {frame}");
        }
    }
    assert_eq!(replanner.planner.map().checksum(), map.checksum());
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn repaired_planners_agree_with_new_ones_on_grids(seed: u64, threads in 1..4_usize) {
        let random = &mut Random::new(seed, 0, 0);
        let [width, height] = [SIDES.len(), 8].map(|count| SIDES[random.below(count as u64) as usize]);
        let kind = random.below(4);
        let map = if kind == 0 { weighted(width, height, random) } else { mask(width, height, random) };
        let common = map.common_weight().unwrap_or(1);
        let weights = match kind {
            0 => vec![0, 1, 2, 255],
            // Such a map gains weights, and a small one loses them again.
            1 => [vec![0; 20], vec![common; 20], vec![3]].concat(),
            _ => vec![0, common],
        };
        on_threads(threads, || all_follow(under_any_rules(&map, random), &weights, random));
    }
}

#[test]
fn repaired_planners_agree_with_new_ones_in_rooms() {
    let random = &mut Random::new(1, 0, 0);
    all_follow(rooms(random), &[0, 1, 5], random);
}

#[test]
fn paths_too_long_for_the_short_units_are_still_shortest() {
    let random = &mut Random::new(2, 0, 0);
    let light = Map::weighted(300, 3, &[[1, 2, 1]; 300].concat()).unwrap();
    let heavy: Vec<Edit> =
        light.tiles().map(|tile| Edit { tile, weight: 250 + random.below(6) as u8 }).collect();
    let mut map = light.clone();
    map.apply(&heavy).unwrap();
    let queries = [query((0, 0), (299, 2)), query((290, 1), (3, 0)), query((5, 1), (9, 2))];
    let expected = costs(&map, &Reference::new(&map), &queries);
    assert!(expected[0] > 70_000.0);
    assert_eq!(Kept::new(Replanner::new(&light)).costs(&map, &heavy, &queries), expected);
    assert_eq!(Kept::new(Replanner::new(&map)).costs(&map, &[], &queries), expected);
}

#[test]
fn a_goal_that_was_just_cut_off_takes_no_search() {
    for weight in [1, 2] {
        let mut map = Map::grid(60, 60, &[true; 3600]).unwrap();
        map.set(IVec2::new(9, 9), weight).unwrap();
        let mut replanner = Kept::new(Replanner::new(&map));
        let fence: Vec<Edit> = (0..60).map(|y| Edit { tile: IVec2::new(30 + y % 2, y), weight: 0 }).collect();
        map.apply(&fence).unwrap();
        let paths = replanner.frame(&map, &fence, &[query((0, 0), (59, 59))]);
        assert_eq!(paths.get(0).cost(), f64::INFINITY);
        assert_eq!(paths.nodes_expanded(), 0);
    }
}

#[test]
fn an_edit_off_the_map_is_refused_and_those_before_it_hold() {
    fn check(mut planner: impl Repair) {
        let off = IVec2::new(i32::MAX, -1);
        let edits = [IVec2::new(1, 0), off, IVec2::new(1, 1)].map(|tile| Edit { tile, weight: 0 });
        assert_eq!(planner.edit(&edits), Err(MapError::FixedTile(off)));
        assert_eq!(answer(&planner, &[query((0, 0), (2, 0))]).get(0).cost(), 4.0);
    }
    let map = Map::grid(3, 2, &[true; 6]).unwrap();
    check(Reference::new(&map));
    check(AStar::new(&map));
    check(JumpPoints::new(&map).unwrap());
    check(Replanner::new(&map));
    check(Replanner::with_subgoals(&map));
}

#[test]
fn an_empty_map_that_fills_up_gets_tables_that_save_expansions() {
    let random = &mut Random::new(3, 0, 0);
    let mut map = Map::grid(120, 120, &[true; 14_400]).unwrap();
    let mut replanner = Kept::new(Replanner::new(&map));
    let is_wall = |tile: &IVec2| (tile.x % 6 == 5 || tile.y % 6 == 5) && random.below(8) > 0;
    let walls: Vec<Edit> = map.tiles().filter(is_wall).map(|tile| Edit { tile, weight: 0 }).collect();
    map.apply(&walls).unwrap();
    let queries = queries(&map, 200, random);
    let first = replanner.frame(&map, &walls, &queries);
    let last = (0..20).map(|_| replanner.frame(&map, &[], &queries)).last().unwrap();
    assert!(first.iter().map(|path| path.cost()).eq(last.iter().map(|path| path.cost())));
    assert!(
        2 * last.nodes_expanded() < first.nodes_expanded(),
        "{} {}",
        last.nodes_expanded(),
        first.nodes_expanded()
    );
}
