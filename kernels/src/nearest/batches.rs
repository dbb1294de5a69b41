//! Serve seekers from the grid, a batch at a time.
//!
//! Targets are only removed, so a target that was the nearest earlier is still the nearest if it is left.
//! So all seekers of a batch search first, and none waits for the one before. Each asks for the cells that
//! its target would clear. Then they take their turns, and search again only if their target has gone.
//!
//! The search is two loops. The first reads the 2×2 cells around each seeker, with no branch on what it finds, so
//! that its rounds overlap. The second goes further for the few whose target might lie outside those cells.

use glam::Vec2;

use crate::spatial::{
    cells::{Best, Cells, Window},
    point::Rank,
};

/// The seekers in a batch. From 8 to 32 are about as fast, and 1 takes half as long again.
const BATCH: usize = 16;

/// Windows tried before the tree is built. The third holds about 200 targets, and the fourth confirms
/// what it found.
const TRIES: usize = 4;

/// A seeker's nearest target, and the cells that hold all that it clears.
#[derive(Clone, Copy)]
struct Found {
    index: usize,
    cleared: Window,
}

impl Found {
    /// `reach` is how far the target clears.
    #[inline(always)]
    fn new(cells: &Cells, best: Best, reach: f32) -> Self {
        let cleared = cells.layout.within(cells.points[best.index].position, reach);
        cells.prefetch_window(cleared);
        Self { index: best.index, cleared }
    }
}

/// Stops before the first seeker that the cells cannot serve quickly, and says how many they served.
#[inline(always)]
pub(super) fn serve(cells: &mut Cells, seekers: &[Vec2], clear: Rank, taken: &mut [i32]) -> usize {
    let reach = clear.reach();
    let mut batch = [None; BATCH];
    let mut nearby = [(Window::default(), Best::within(Rank::ANYWHERE)); BATCH];
    for first in (0..seekers.len()).step_by(BATCH) {
        let turns = first..seekers.len().min(first + BATCH);
        for (turn, (window, best)) in turns.clone().zip(&mut nearby) {
            cells.prefetch(|ahead| seekers.get(turn + ahead).copied());
            *window = cells.layout.around(seekers[turn]);
            *best = cells.search_two_blocks(seekers[turn], *window);
        }
        for ((turn, found), &(window, best)) in turns.clone().zip(&mut batch).zip(&nearby) {
            let needed = cells.layout.within(seekers[turn], best.rank.reach());
            *found = match best.rank.id().is_some() & window.contains(needed) {
                true => Some(Found::new(cells, best, reach)),
                false => search(cells, seekers[turn], reach),
            };
        }
        for (turn, &(mut found)) in turns.zip(&batch) {
            if found.is_some_and(|found| cells.points[found.index].id == Rank::NO_ID) {
                found = search(cells, seekers[turn], reach);
            }
            let Some(Found { index, cleared }) = found else { return turn };
            let target = cells.points[index];
            if !cells.remove_nearby(target.position, clear, cleared) {
                return turn;
            }
            taken[turn] = target.id as i32;
        }
    }
    seekers.len()
}

#[inline(always)]
fn search(cells: &Cells, seeker: Vec2, reach: f32) -> Option<Found> {
    let mut best = Best::within(Rank::ANYWHERE);
    cells.search(seeker, Rank::NO_ID, &mut best, TRIES).then(|| Found::new(cells, best, reach))
}
