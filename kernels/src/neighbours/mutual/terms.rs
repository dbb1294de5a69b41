//! Runs the function on a list of hits, and adds its terms to both sides.
//!
//! The deltas are first copied into plain columns. A loop over those becomes vector code of any width, where the
//! compiler would unroll a loop over half a leaf and leave it scalar.

use swarmbench_engine::{prefetch, vectorised};

use super::hits::{HALF, Hit, Hits};
use crate::neighbours::{
    Pair,
    lanes::{LANES, Lanes, array_of},
    length_squared,
};

/// The hits whose deltas and terms are held at once: 2 KiB a column, so that all stay in L1.
const HELD: usize = 64;

/// A number for each lane of half a leaf.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Half([i32; HALF]);

/// For each byte, all ones in the lanes of its zeros. As a float that is NaN.
static NAN_FOR_ZEROS: [Half; 256] = {
    let mut table = [Half([0; HALF]); 256];
    let mut index = 0;
    while index < table.len() * HALF {
        let byte = index / HALF;
        let lane = index % HALF;
        table[byte].0[lane] = (byte >> lane & 1) as i32 - 1;
        index += 1;
    }
    table
};

#[repr(align(64))]
struct Columns<T, const N: usize>([[[T; HALF]; HELD]; N]);

/// One job's sums.
pub(super) struct Terms<'a, const D: usize, const N: usize> {
    /// The terms of each agent of the current leaf with later agents, whose lanes are yet to be added together.
    /// As many again take the terms of other jobs' agents.
    asked: [[Half; N]; 2 * LANES],
    /// The terms that each half of the job's leaves has had from earlier agents. One more leaf takes other jobs'.
    received: &'a mut [[Half; N]],
    /// The first is NaN in a lane that holds no neighbour.
    deltas: Columns<f32, D>,
    terms: Columns<i32, N>,
}

impl<'a, const D: usize, const N: usize> Terms<'a, D, N> {
    /// The room that a job of so many `leaves` needs.
    pub(super) fn halves(leaves: usize) -> usize {
        2 * (leaves + 1) * N
    }

    pub(super) fn new(leaves: usize, room: &'a mut [Half]) -> Self {
        let received = &mut room[..Self::halves(leaves)];
        received.fill(Half::default());
        Self {
            asked: [[Half::default(); N]; _],
            received: received.as_chunks_mut().0,
            deltas: Columns([[[f32::NAN; _]; _]; _]),
            terms: Columns([[[0; _]; _]; _]),
        }
    }

    #[inline(never)]
    pub(super) fn add(&mut self, hits: &Hits<'_, D>, term: impl Fn(Pair<D, 0>) -> [i32; N] + Copy) {
        vectorised(
            #[inline(always)]
            move || {
                let mut sides = [[0; 2]; HELD];
                for held in hits.all().chunks(HELD) {
                    self.find_deltas(hits, held, &mut sides);
                    self.find_terms(held.len(), term);
                    for (index, &[asker, half]) in sides[..held.len()].iter().enumerate() {
                        let terms = array_of(|column| Half(self.terms.0[column][index]));
                        add_lanes(&mut self.asked[asker as usize % (2 * LANES)], &terms);
                        add_lanes(&mut self.received[half as usize], &terms);
                    }
                }
            },
        );
    }

    /// The sums of the agents of the job's `leaf`, once it has met all that are near. Leaves must end in order.
    #[inline(never)]
    pub(super) fn end_leaf(&mut self, leaf: usize, signs: [i32; N]) -> Lanes<[i32; N]> {
        let received = &self.received[2 * leaf..][..2];
        let mut sums = [[0; N]; LANES];
        vectorised(
            #[inline(always)]
            || {
                for (lane, (sum, asked)) in sums.iter_mut().zip(&mut self.asked).enumerate() {
                    for column in 0..N {
                        let received =
                            received[lane / HALF][column].0[lane % HALF].wrapping_mul(signs[column]);
                        sum[column] = asked[column].0.into_iter().fold(received, i32::wrapping_add);
                    }
                    *asked = [Half::default(); N];
                }
            },
        );
        sums
    }

    /// It writes to `sides` where in `asked` and in `received` the terms of each of `held` belong.
    #[inline(always)]
    fn find_deltas(&mut self, hits: &Hits<'_, D>, held: &[Hit], sides: &mut [[u32; 2]; HELD]) {
        for (index, (&hit, sides)) in (0..HELD).zip(held.iter().zip(sides)) {
            let meeting = hits.meeting(hit);
            let own = meeting.earlier.position(hit.lane());
            let mut delta = [[0.0; HALF]; D];
            for axis in 0..D {
                let other = meeting.later.position[axis].as_chunks::<HALF>().0[hit.half()];
                delta[axis] = array_of(|lane| other[lane] - own[axis]);
            }
            let Half(nan) = NAN_FOR_ZEROS[usize::from(hit.neighbours())];
            delta[0] = array_of(|lane| f32::from_bits(delta[0][lane].to_bits() | nan[lane] as u32));
            for (column, delta) in self.deltas.0.iter_mut().zip(delta) {
                column[index] = delta;
            }
            *sides = [meeting.first_asker + hit.lane() as u32, meeting.first_half + hit.half() as u32];
            (0..N)
                .step_by(2)
                .for_each(|column| prefetch(self.received.as_flattened(), sides[1] as usize * N + column));
        }
    }

    #[inline(always)]
    fn find_terms(&mut self, held: usize, term: impl Fn(Pair<D, 0>) -> [i32; N]) {
        // Whole leaves' worth leave no scalar rest at any level. A spare half holds an earlier hit, or NaN.
        for lane in 0..(held.div_ceil(2) * LANES).min(HELD * HALF) {
            let delta: [f32; D] = array_of(|axis| self.deltas.0[axis].as_flattened()[lane]);
            let pair = Pair { delta, distance_squared: length_squared(delta), own: [], other: [] };
            let term = if delta[0].is_nan() { [0; N] } else { term(pair) };
            for (column, term) in self.terms.0.iter_mut().zip(term) {
                column.as_flattened_mut()[lane] = term;
            }
        }
    }
}

#[inline(always)]
fn add_lanes<const N: usize>(sums: &mut [Half; N], terms: &[Half; N]) {
    for column in 0..N {
        for lane in 0..HALF {
            sums[column].0[lane] = sums[column].0[lane].wrapping_add(terms[column].0[lane]);
        }
    }
}
