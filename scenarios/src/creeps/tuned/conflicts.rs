//! Which creeps cannot take their steps because of other creeps.
//!
//! A creep that alone asks for an empty tile moves. Only the others are looked at one by one, and only
//! rivals for one tile need the order in which their processes ran.

use super::{
    block::{Block, NOWHERE},
    columns::{ids, place},
    lanes::{LANES, Lanes, lanes_where},
    walkers::Rank,
};
use crate::creeps::{
    tile::{ROOM_TILES, Tile},
    zone::Id,
};

/// The parts of a tile's mark: one more than the slot of the creep on it, whether a creep asks for it,
/// and whether several do.
const HOLDER: u16 = ASKED - 1;
const ASKED: u16 = 1 << 14;
const CONTESTED: u16 = ASKED << 1;

/// Where the mark of `tile` is. A cache line holds 8×4 tiles, so most steps stay within one.
#[inline(always)]
const fn spot(tile: Tile) -> u32 {
    (tile.0 & !0xf8) | (tile.0 & 0x38) << 2 | (tile.0 & 0xc0) >> 3
}

/// One of several creeps that ask for a tile. Of those for one tile, the least may have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rival(u64);

impl Rival {
    fn new(to: Tile, swaps: bool, player: u8, rank: Rank) -> Self {
        Self(
            u64::from(to.0) << 41
                | u64::from(!swaps) << 40
                | u64::from(player) << 32
                | u64::from(rank.bits()),
        )
    }

    const fn wants_same_tile(self, other: Self) -> bool {
        self.0 >> 41 == other.0 >> 41
    }

    const fn id(self) -> Id {
        self.0 as Id
    }
}

/// A creep that asks for a tile which another holds, and moves only if that one does.
#[derive(Clone, Copy, Debug)]
struct Follower {
    id: Id,
    holder: Id,
}

#[derive(Debug)]
pub(super) struct Conflicts {
    /// A mark for each tile. All are 0 between ticks.
    marks: Vec<u16>,
    /// By slot, the spots of the tile that it holds and of the one that it asks for.
    held: Vec<u32>,
    asked: Vec<u32>,
    rivals: Vec<Rival>,
    followers: Vec<Follower>,
    /// By slot, the follower that may have its tile.
    behind: Vec<Option<Id>>,
}

impl Conflicts {
    pub(super) fn new(creep_slots: usize, rooms: usize) -> Self {
        let lanes = creep_slots.next_multiple_of(LANES);
        assert!(lanes < HOLDER.into(), "a zone has a few thousand creep slots at most");
        Self {
            marks: vec![0; rooms * ROOM_TILES],
            held: Vec::with_capacity(lanes),
            asked: Vec::with_capacity(lanes),
            rivals: Vec::with_capacity(creep_slots),
            followers: Vec::with_capacity(creep_slots),
            behind: vec![None; creep_slots],
        }
    }

    /// Lists the rivals and the followers, given where each creep stands and which tile it asks for.
    #[inline(always)]
    pub(super) fn find(&mut self, blocks: &[Block], from: &[Lanes<Tile>], to: &[Lanes<Tile>]) {
        let from = from.as_flattened();
        let to = to.as_flattened();
        self.mark(from, to);
        for (number, (block, spots)) in blocks.iter().zip(self.asked.as_chunks::<LANES>().0).enumerate() {
            let mut marks = [0; LANES];
            for (mark, &spot) in marks.iter_mut().zip(spots) {
                *mark = self.marks[spot as usize];
            }
            for id in ids(number, lanes_where(|lane| marks[lane] & HOLDER != 0)) {
                self.followers.push(Follower { id, holder: (marks[place(id).1] & HOLDER) - 1 });
            }
            for id in ids(number, lanes_where(|lane| marks[lane] & CONTESTED != 0)) {
                let lane = place(id).1;
                let holder = usize::from(marks[lane] & HOLDER).checked_sub(1);
                let swaps = holder.is_some_and(|holder| to[holder] == from[usize::from(id)]);
                let rank = Rank::new(block.priority[lane], id);
                self.rivals.push(Rival::new(to[usize::from(id)], swaps, block.player[lane], rank));
            }
        }
        let marks = self.marks.as_mut_slice();
        for (&held, &asked) in self.held.iter().zip(&self.asked) {
            marks[held as usize] = 0;
            marks[asked as usize] = 0;
        }
    }

    #[inline(always)]
    fn mark(&mut self, from: &[Tile], to: &[Tile]) {
        for (spots, tiles) in [(&mut self.held, from), (&mut self.asked, to)] {
            spots.resize(tiles.len(), 0);
            spots.iter_mut().zip(tiles).for_each(|(place, &tile)| *place = spot(tile));
        }
        let marks = self.marks.as_mut_slice();
        for (holder, &spot) in (1..).zip(&self.held) {
            marks[spot as usize] = holder;
        }
        for &spot in &self.asked {
            let mark = &mut marks[spot as usize];
            *mark |= ASKED | (*mark & ASKED) << 1;
        }
        marks[spot(NOWHERE) as usize] = 0;
    }

    /// Stops each rival but the first, and then the queue behind each creep that stands. A swap or a
    /// ring has no such creep, and moves. A creep stands if its move cost is 0.
    pub(super) fn settle(&mut self, move_costs: &mut [u8]) {
        self.rivals.sort_unstable();
        for pair in self.rivals.windows(2) {
            move_costs[usize::from(pair[1].id())] *= u8::from(!pair[0].wants_same_tile(pair[1]));
        }
        self.rivals.clear();
        // A follower that is stopped stops those already seen behind it. Later ones find it standing.
        for &Follower { id, holder } in &self.followers {
            if move_costs[usize::from(holder)] == 0 {
                let mut next = Some(id);
                while let Some(id) = next.filter(|&id| move_costs[usize::from(id)] != 0) {
                    move_costs[usize::from(id)] = 0;
                    next = self.behind[usize::from(id)];
                }
            } else if move_costs[usize::from(id)] != 0 {
                self.behind[usize::from(holder)] = Some(id);
            }
        }
        self.followers.drain(..).for_each(|follower| self.behind[usize::from(follower.holder)] = None);
    }
}
