//! How far it can be across a region, found by a flood over rows of bits.

use super::room_terrain::RoomTerrain;
use crate::creeps::{
    ground::{PLAIN, SWAMP},
    tile::{LAST, SIDE, Tile},
};

/// The waves that it takes to enter a swamp.
const SWAMP_WAVES: usize = (SWAMP / PLAIN) as usize;

/// A bit for each tile of a room, with an empty row above and below.
type Rows = [u64; SIDE as usize + 2];

const NO_TILES: Rows = [0; _];

fn rows(tiles: impl Iterator<Item = Tile>) -> Rows {
    let mut rows = NO_TILES;
    tiles.for_each(|tile| rows[tile.y() as usize + 1] |= 1 << tile.x());
    rows
}

/// A room's open tiles.
pub(super) struct OpenTiles {
    plain: Rows,

    swamp: Rows,
    /// The tiles that a way can lead through, which the tiles on the edge are not.
    inner: Rows,
}

impl OpenTiles {
    pub(super) fn new(room: &RoomTerrain) -> Self {
        let of = |terrain: u8| rows(Tile::all(0).filter(|tile| room.terrain[tile.index()] == terrain));
        let inner = rows(Tile::all(0).filter(|tile| tile.x() % LAST > 0 && tile.y() % LAST > 0));
        Self { plain: of(PLAIN), swamp: of(SWAMP), inner }
    }

    /// The longest of the best ways to `ends` from any tile that reaches them, in steps over plain.
    pub(super) fn farthest(&self, ends: impl Iterator<Item = Tile>) -> u32 {
        let mut reached = rows(ends);
        let mut farthest = 0;
        let mut front = reached;
        let mut in_swamp = [NO_TILES; SWAMP_WAVES];
        for wave in 1.. {
            let now = wave % SWAMP_WAVES;
            let later = (wave + SWAMP_WAVES - 1) % SWAMP_WAVES;
            let mut next = std::mem::replace(&mut in_swamp[now], NO_TILES);
            for y in 1..=SIDE as usize {
                let column = front[y - 1] | front[y] | front[y + 1];
                let fresh = (column | column << 1 | column >> 1) & !reached[y];
                reached[y] |= fresh;
                next[y] |= fresh & self.plain[y];
                in_swamp[later][y] = fresh & self.swamp[y];
            }
            if next != NO_TILES {
                farthest = wave;
            } else if wave >= farthest + SWAMP_WAVES {
                break;
            }
            front = std::array::from_fn(|y| next[y] & self.inner[y]);
        }
        // The flood runs backwards, so it has not paid for the last tile of the way.
        (farthest + SWAMP_WAVES) as u32
    }
}
