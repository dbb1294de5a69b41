//! Finds the tiles within reach in a room, a whole row at a time.

use crate::creeps::{
    ground::{Ground, WALL},
    leg::Leg,
    tile::{LAST, SIDE, Tile},
    tuned::{columns::Columns, lanes::lanes_where},
    zone::Zone,
};

/// A word for each row of a room, with a bit for each column.
type Rows = [u64; SIDE as usize];

/// The columns that are no edge. No step runs along an edge.
const INNER: u64 = (1 << LAST) - 2;

/// The number of tiles that a routed detour can reach, if none of them ends it.
#[inline(never)]
pub(super) fn tiles_if_shut_in(zone: &Zone<Columns>, leg: &Leg) -> Option<u64> {
    let from = leg.request.from;
    let reached = flood(&open_rows(zone, leg), from);
    let span = |axis: usize| leg.ends[axis][0].max(0) as u32..=leg.ends[axis][1].min(LAST as i32) as u32;
    let mut ends = span(1).flat_map(|y| span(0).map(move |x| Tile::new(from.room(), x, y)));
    let can_end = ends.any(|tile| reached[tile.y() as usize] >> tile.x() & 1 == 1 && leg.ends_at(tile));
    (!can_end).then(|| reached.iter().map(|row| u64::from(row.count_ones())).sum())
}

/// The tiles that the creep can enter, and its own.
fn open_rows(zone: &Zone<Columns>, leg: &Leg) -> Rows {
    let from = leg.request.from;
    let is_owner = zone.room(from.room()).owner == Some(leg.request.player);
    let ground = zone.ground.0[Tile::new(from.room(), 0, 0).index()..].as_chunks::<64>().0;
    let mut open = [0; SIDE as usize];
    for (row, bytes) in open.iter_mut().zip(ground) {
        *row = lanes_where(|x| Ground::move_cost_of(bytes[x], || is_owner).unwrap_or(WALL) != WALL);
    }
    for entry in zone.roster(from.room()) {
        let tile = zone.creeps.settled_tile(entry.id);
        open[tile.y() as usize] &= !(1 << tile.x());
    }
    open[from.y() as usize] |= 1 << from.x();
    open
}

/// Sweeps down and up the rows until nothing more is reached.
fn flood(open: &Rows, from: Tile) -> Rows {
    let fill =
        |y: usize, seeds: u64| if y == 0 || y == LAST as usize { seeds } else { fill_runs(open[y], seeds) };
    let mut reached = [0; SIDE as usize];
    reached[from.y() as usize] = fill(from.y() as usize, 1 << from.x());
    let mut spread = |from: usize, to: usize| {
        let row = reached[from];
        let seeds = (row << 1 | row >> 1 | row & INNER) & open[to] & !reached[to];
        if seeds != 0 {
            reached[to] |= fill(to, seeds);
        }
        seeds != 0
    };
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        (0..LAST as usize).for_each(|y| has_grown |= spread(y, y + 1));
        (0..LAST as usize).rev().for_each(|y| has_grown |= spread(y + 1, y));
    }
    reached
}

/// The runs of `open` bits that hold one of `seeds`, which must all be open.
fn fill_runs(open: u64, seeds: u64) -> u64 {
    // A sum carries from a seed to the top of its run. Doubling steps then lead down.
    let mut filled = seeds | (((open + seeds) ^ open) & open);
    let mut passable = open;
    for shift in [1, 2, 4, 8, 16, 32] {
        filled |= filled >> shift & passable;
        passable &= passable >> shift;
    }
    filled
}
