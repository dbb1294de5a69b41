//! The rules of maps, and their edits.

use super::*;

#[test]
fn a_diagonal_needs_both_tiles_beside_it() {
    let map = Map::grid(3, 2, &[true, true, true, true, true, false]).unwrap();
    let queries =
        [query((0, 0), (1, 1)), query((1, 1), (2, 0)), query((1, 1), (1, 1)), query((2, 1), (2, 1))];
    assert_eq!(all_agree(&map, &queries), [2_f64.sqrt(), 2.0, 0.0, f64::INFINITY]);
}

#[test]
fn creeps_cross_an_edge_straight_and_never_walk_along_it() {
    let mut weights = [[1; ROOM_SIDE]; ROOM_SIDE];
    weights[20][20] = 5;
    weights[30][31] = 0;
    weights[31][30] = 0;
    let map =
        Map::rooms(&[Room::new(IVec2::new(-1, 5), &weights), Room::new(IVec2::new(0, 5), &weights)]).unwrap();
    let cases = [
        (query((49, 9), (50, 9)), 1.0),
        (query((49, 9), (49, 10)), 2.0),
        (query((49, 9), (50, 10)), 3.0),
        (query((0, 1), (1, 0)), 1.0),
        (query((1, 1), (0, 0)), f64::INFINITY),
        (query((19, 19), (20, 20)), 5.0),
        (query((20, 20), (19, 19)), 1.0),
        (query((30, 30), (31, 31)), 1.0),
    ];
    assert_eq!(all_agree(&map, &cases.map(|case| case.0)), cases.map(|case| case.1));
}

#[test]
fn a_weight_multiplies_the_step_onto_its_tile() {
    let map = Map::weighted(2, 2, &[1, 200, 9, 3]).unwrap();
    let queries = [query((0, 0), (1, 1)), query((1, 1), (0, 0)), query((0, 0), (1, 0))];
    assert_eq!(all_agree(&map, &queries), [3.0 * 2_f64.sqrt(), 2_f64.sqrt(), 200.0]);
}

#[test]
fn an_edit_changes_a_copy_and_what_can_serve_it() {
    let map = Map::grid(3, 1, &[true; 3]).unwrap();
    let edited = |weight| map.edited([(IVec2::new(1, 0), weight)]).unwrap();
    let cost = |map: &Map| all_agree(map, &[query((0, 0), (2, 0))])[0];
    assert_eq!([cost(&edited(0)), cost(&edited(7)), cost(&map)], [f64::INFINITY, 8.0, 2.0]);
    assert!(JumpPoints::new(&edited(7)).is_none());
    assert_eq!(map.edited([(IVec2::new(3, 0), 1)]).unwrap_err(), MapError::FixedTile(IVec2::new(3, 0)));
    let room = Map::rooms(&[Room::new(IVec2::ZERO, &[[1; ROOM_SIDE]; ROOM_SIDE])]).unwrap();
    assert_eq!(room.tiles().count(), 2496);
    assert!(room.edited([(IVec2::new(49, 0), 1)]).is_err());
}

#[test]
fn absent_rooms_take_no_nodes() {
    let room = |x, y| Room::new(IVec2::new(x, y), &[[1; ROOM_SIDE]; ROOM_SIDE]);
    let map = Map::rooms(&[room(-60, -60), room(60, 60)]).unwrap();
    assert_eq!(map.size(), IVec2::splat(121 * 50));
    assert!(map.node_count() < 6000);
    assert_eq!(Map::rooms(&[room(1, 2), room(1, 2)]).unwrap_err(), MapError::RoomTwice(IVec2::new(1, 2)));
    assert_eq!(Map::rooms(&[room(i32::MIN, 0), room(i32::MAX, 0)]).unwrap_err(), MapError::TooLarge);
}

#[test]
fn a_grid_with_one_weight_is_plain_and_has_no_limit_on_its_sum() {
    let mut map = Map::weighted(2400, 2400, &vec![255; 2400 * 2400]).unwrap();
    let jump_points = JumpPoints::new(&map).unwrap();
    assert_eq!(
        costs(&map, &jump_points, &[query((0, 0), (2399, 2))]),
        [2397.0 * 255.0 + 510.0 * 2_f64.sqrt()]
    );

    let checksum = map.checksum();
    assert_eq!(map.edited([(IVec2::ONE, 254)]).unwrap_err(), MapError::TooHeavy);
    assert_eq!(map.set(IVec2::ONE, 254), Err(MapError::TooHeavy));
    assert_eq!(map.checksum(), checksum);
    assert_eq!(map.common_weight(), Some(255));
}

#[test]
fn four_directions_allow_no_diagonal_step() {
    let eight = Map::grid(3, 3, &[true; 9]).unwrap();
    let four = moving(&eight, Directions::Four, 1);
    let asked = query((0, 0), (2, 1));
    assert_eq!(all_agree(&four, &[asked]), [3.0]);
    let diagonal = answer(&Reference::new(&eight), &[asked]);
    assert!(matches!(diagonal.get(0).walk(&four, asked), Err(WalkError::IllegalStep(_))));
    assert_ne!(four.checksum(), eight.checksum());
}

#[test]
fn a_large_unit_needs_a_wide_passage() {
    #[rustfmt::skip]
    let map = Map::weighted(5, 5, &[
        1, 1, 1, 1, 1,
        1, 1, 1, 1, 1,
        1, 0, 0, 1, 4,
        1, 1, 1, 1, 1,
        1, 1, 1, 1, 1,
    ]).unwrap();
    let cost = |size| all_agree(&moving(&map, Directions::Eight, size), &[query((0, 0), (0, 3))])[0];
    assert_eq!([1, 2, 3, 6, u32::MAX].map(cost), [3.0, 15.0, f64::INFINITY, f64::INFINITY, f64::INFINITY]);
}

#[test]
fn rooms_take_no_other_rules() {
    let map = rooms(&mut Random::new(1, 0, 0));
    let four = Movement { directions: Directions::Four, ..Movement::default() };
    assert_eq!(map.with_movement(four).unwrap_err(), MapError::MovementInRooms);
    assert_eq!(map.with_movement(Movement::default()).unwrap().checksum(), map.checksum());
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_position_weighs_as_its_heaviest_tile_through_any_edits(width in 1..14_usize, height in 1..14_usize, size in 1..8_i32, seed: u64) {
        let random = &mut Random::new(seed, 0, 0);
        let first = if seed.is_multiple_of(2) { weighted(width, height, random) } else { mask(width, height, random) };
        let mut map = moving(&first, Directions::Eight, size as u32);
        for _ in 0..12 {
            let edit = (IVec2::new(random.below(width as u64) as i32, random.below(height as u64) as i32), random.below(4) as u8);
            let before = map.clone();
            map.set(edit.0, edit.1).unwrap();
            let copy = before.edited([edit]).unwrap();
            prop_assert_eq!(map.terrain_at(edit.0), edit.1);
            prop_assert_eq!(map.checksum(), copy.checksum());
            prop_assert_eq!(map.common_weight(), copy.common_weight());
            prop_assert_eq!(map.open_count(), map.open_nodes().count());
            for tile in map.tiles() {
                let covered = || (0..size * size).map(|at| map.terrain_at(tile + IVec2::new(at % size, at / size)));
                let expected = if covered().any(|weight| weight == 0) { 0 } else { covered().max().unwrap() };
                prop_assert_eq!([map.weight_at(tile), copy.weight_at(tile)], [expected; 2]);
                prop_assert!(before.weight_at(tile) == expected || map.positions_over(edit.0).any(|over| over == tile));
            }
        }
    }
}
