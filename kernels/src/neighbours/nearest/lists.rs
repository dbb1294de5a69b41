//! A sorted list of the nearest for each lane of a leaf. A candidate sinks through all sixteen at once.

use swarmbench_engine::vectorised;

use super::key::Key;
use crate::neighbours::{
    MOST_NEAREST, distance_squared,
    lanes::{LANES, Lanes, array_of, least, mask, write_lanes},
    pairs::{Limit, TOGETHER},
    tree::{Leaf, NO_AGENT},
};

/// The candidates that are tested against one state of the lists.
const BATCH: usize = 2 * LANES;

/// Twice as many as the lists can hold.
const MOST_TAKEN: usize = 2 * LANES * MOST_NEAREST;

/// Above the bits of every distance.
const UNWANTED: u32 = 0x7fc0_0000;

/// The last entry of each list.
#[derive(Clone, Copy, Default)]
pub(crate) struct Last {
    distance_squared: Lanes<f32>,
    id: Lanes<u32>,
}

impl Limit for Last {
    #[inline(always)]
    fn admits(&self, lane: usize, distance_squared: f32, id: u32) -> bool {
        let last = self.distance_squared[lane];
        (distance_squared < last) | (distance_squared == last) & (id <= self.id[lane])
    }
}

#[repr(C, align(64))]
pub(crate) struct Lists<K> {
    /// Entry `i` of each list. Keys without ids have one more than `k`, which shows a tie for the last place.
    entries: [Lanes<K>; MOST_NEAREST + 1],
    /// The bits of the distances of a batch from each lane, and then those of nobody.
    distances: [Lanes<u32>; BATCH + 1],
    pub(super) last: Last,
    /// The places of all who are in a list, and of some who were.
    taken: [u32; MOST_TAKEN + BATCH + TOGETHER],
    length: usize,
    /// The greatest squared distance in `last`.
    pub(super) furthest: f32,
    /// The squared radius of each lane.
    limits: Lanes<f32>,
    k: usize,
    leaf: usize,
}

impl<K: Key> Lists<K> {
    /// Lists of `k`, from 1 to [`MOST_NEAREST`].
    pub(crate) fn new(k: usize) -> Self {
        Self {
            entries: [[K::default(); LANES]; _],
            distances: [[UNWANTED; LANES]; _],
            last: Last::default(),
            taken: [0; _],
            length: 0,
            furthest: 0.0,
            limits: [0.0; LANES],
            k,
            leaf: 0,
        }
    }

    /// Empties the lists for the agents of `leaf`, whose squared radius is `limit`.
    #[inline(always)]
    pub(super) fn start<const D: usize>(&mut self, leaves: &[Leaf<D>], leaf: usize, limit: f32) {
        // An empty lane wants nobody.
        let ids = leaves[leaf].id;
        self.limits = array_of(|lane| if ids[lane] == NO_AGENT { 0.0 } else { limit });
        self.entries[..=self.k].as_flattened_mut().fill(K::new(UNWANTED, NO_AGENT));
        self.last = Last { distance_squared: self.limits, id: [NO_AGENT; LANES] };
        self.furthest = limit;
        self.length = 0;
        self.leaf = leaf;
    }

    /// Puts the agents at `places` into the lists where they belong.
    #[inline(never)]
    pub(super) fn offer<const D: usize>(&mut self, leaves: &[Leaf<D>], places: &[u32]) {
        vectorised(
            #[inline(always)]
            || {
                for batch in places.chunks(BATCH) {
                    if self.length > MOST_TAKEN {
                        self.drop_beaten(leaves);
                    }
                    self.offer_batch(leaves, batch);
                    if self.is_tied() {
                        break;
                    }
                }
                self.furthest = -least(&self.last.distance_squared, -1.0);
            },
        );
    }

    /// The places of all who are in a list and of some more, filled up with `nowhere`, and who of them counts.
    pub(crate) fn candidates(&mut self, nowhere: u32) -> (&[[u32; TOGETHER]], Last) {
        self.taken[self.length..][..TOGETHER].fill(nowhere);
        (self.taken[..self.length.next_multiple_of(TOGETHER)].as_chunks().0, self.last)
    }

    /// The ids in the list of `lane`, nearest first, and then [`NO_AGENT`] up to `k`.
    pub(crate) fn ids(&self, lane: usize) -> impl Iterator<Item = u32> {
        let id = |key: K| if key.distance_bits() == UNWANTED { NO_AGENT } else { key.id() };
        self.entries[..self.k].iter().map(move |entries| id(entries[lane]))
    }

    /// Whether a list has a tie for its last place that its keys cannot settle.
    #[inline(always)]
    pub(super) fn is_tied(&self) -> bool {
        let last = &self.entries[self.k - 1];
        let next = &self.entries[self.k];
        !K::HAS_ID && 0 != mask(|lane| (last[lane] == next[lane]) & (last[lane].distance_bits() != UNWANTED))
    }

    #[inline(always)]
    fn offer_batch<const D: usize>(&mut self, leaves: &[Leaf<D>], batch: &[u32]) {
        let own = leaves[self.leaf].clone();
        let last = self.last;
        let mut ids = [NO_AGENT; BATCH + 1];
        let mut wanted = 0_u32;
        for (index, &place) in (0..BATCH).zip(batch) {
            let (position, id) = Leaf::agent_at(leaves, place);
            let mut distances = [0; LANES];
            for (lane, bits) in distances.iter_mut().enumerate() {
                let distance = distance_squared(own.position(lane), position);
                let counts = (distance <= last.distance_squared[lane]) & (own.id[lane] != id);
                *bits = if counts { distance.to_bits() } else { UNWANTED };
            }
            self.distances[index] = distances;
            ids[index] = id;
            wanted |= u32::from(mask(|lane| distances[lane] != UNWANTED) != 0) << index;
        }
        let mut indices = [0; BATCH + TOGETHER];
        let mut count = write_lanes(&mut indices, 0, wanted as u16);
        count += write_lanes(&mut indices[count..], LANES as u32, (wanted >> LANES) as u16);
        indices[count..][..TOGETHER].fill(BATCH as u32);
        for indices in indices[..count.next_multiple_of(TOGETHER)].as_chunks::<TOGETHER>().0 {
            let mut keys = [[K::default(); LANES]; TOGETHER];
            for ((keys, &index), taken) in
                keys.iter_mut().zip(indices).zip(&mut self.taken[self.length..][..TOGETHER])
            {
                let index = index as usize;
                let distances = &self.distances[index];
                *keys = array_of(|lane| K::new(distances[lane], ids[index]));
                *taken = batch[index.min(batch.len() - 1)];
            }
            self.length += TOGETHER;
            sink(keys, &mut self.entries[..self.k + usize::from(!K::HAS_ID)]);
        }
        self.length -= count.next_multiple_of(TOGETHER) - count;
        self.read_last();
    }

    #[inline(always)]
    fn read_last(&mut self) {
        let last = self.entries[self.k - 1];
        let limits = self.limits;
        let bits: Lanes<u32> = array_of(|lane| last[lane].distance_bits().min(limits[lane].to_bits()));
        let is_full = |lane: usize| last[lane].distance_bits() != UNWANTED;
        self.last.distance_squared = array_of(|lane| f32::from_bits(bits[lane]));
        self.last.id = array_of(|lane| if is_full(lane) { last[lane].id() } else { NO_AGENT });
    }

    /// Makes room in `taken`, by keeping only those who are still in a list.
    #[cold]
    fn drop_beaten<const D: usize>(&mut self, leaves: &[Leaf<D>]) {
        let own = &leaves[self.leaf];
        for index in 0..std::mem::take(&mut self.length) {
            let place = self.taken[index];
            let (position, id) = Leaf::agent_at(leaves, place);
            let is_listed = |lane| self.last.admits(lane, distance_squared(own.position(lane), position), id);
            if (0..LANES).any(is_listed) {
                self.taken[self.length] = place;
                self.length += 1;
            }
        }
    }
}

/// Each entry keeps the lower of itself and a key, and passes the higher on.
#[inline(always)]
fn sink<K: Key>(mut keys: [Lanes<K>; TOGETHER], entries: &mut [Lanes<K>]) {
    for entries in entries {
        for (lane, entry) in entries.iter_mut().enumerate() {
            let mut kept = *entry;
            for keys in &mut keys {
                let key = keys[lane];
                keys[lane] = if key > kept { key } else { kept };
                kept = if key < kept { key } else { kept };
            }
            *entry = kept;
        }
    }
}
