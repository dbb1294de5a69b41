//! Search a grid, and load the cells of later seekers meanwhile.
//!
//! The hierarchy that crosses holes is built only when a seeker first needs it. Until then a removal
//! touches nothing but the cache lines that the search has just read.

use glam::Vec2;
use swarmbench_engine::vectorised;

use super::{
    assert_one_row_a_seeker,
    columns::{Columns, MOST_SEEKERS},
};
use crate::{
    box_tree::BoxTree,
    cells::{Best, Cells},
    point::{Point, Rank},
};

/// Windows tried before the hierarchy is built. The third holds about 200 targets, and the
/// fourth confirms what it found.
const TRIES: usize = 4;

/// Working memory for [`tuned`](super::tuned): about 30 bytes a target. Keep it between passes.
#[derive(Debug, Default)]
pub struct Scratch {
    tree: BoxTree,
    columns: Columns,
}

/// Hands out `targets` from a grid that it builds anew, unless the seekers are too few to pay for it.
///
/// # Panics
///
/// If `seekers` and `taken` differ in length, or there are 2³¹ targets or more.
pub fn grid(targets: &[Vec2], seekers: &[Vec2], clear: f32, taken: &mut [i32], scratch: &mut Scratch) {
    assert_one_row_a_seeker(targets, seekers, taken);
    if seekers.len() <= MOST_SEEKERS {
        return vectorised(
            #[inline(always)]
            || scratch.columns.serve(targets, seekers, clear, taken),
        );
    }
    let (tree, clear) = (&mut scratch.tree, Rank::limit(clear));
    tree.cells.rebuild(targets.len(), |range| Point::numbered(range.start, targets[range].iter().copied()));
    let served = vectorised(
        #[inline(always)]
        || serve_from_cells(&mut tree.cells, seekers, clear, taken),
    );
    if served < seekers.len() {
        tree.stack_boxes();
        vectorised(
            #[inline(always)]
            || serve_from_tree(tree, &seekers[served..], clear, &mut taken[served..]),
        );
    }
}

/// Stops before the first seeker that the cells cannot serve quickly, and says how many they served.
#[inline(always)]
fn serve_from_cells(cells: &mut Cells, seekers: &[Vec2], clear: Rank, taken: &mut [i32]) -> usize {
    for (turn, (&seeker, taken)) in seekers.iter().zip(taken).enumerate() {
        cells.prefetch(|ahead| seekers.get(turn + ahead).copied());
        let mut best = Best::within(Rank::ANYWHERE);
        if !cells.search(seeker, Rank::NOBODY, &mut best, TRIES)
            || !cells.remove_nearby(cells.points[best.index].position, clear)
        {
            return turn;
        }
        *taken = best.rank.answer();
    }
    seekers.len()
}

#[inline(always)]
fn serve_from_tree(tree: &mut BoxTree, seekers: &[Vec2], clear: Rank, taken: &mut [i32]) {
    for (turn, (&seeker, taken)) in seekers.iter().zip(taken).enumerate() {
        tree.cells.prefetch(|ahead| seekers.get(turn + ahead).copied());
        *taken = -1;
        if let Some((rank, target)) = tree.nearest_point(seeker, Rank::ANYWHERE) {
            tree.remove(target.position, clear, &mut |_| true);
            *taken = rank.answer();
        }
    }
}
