//! Places the piles that are gone anew. Each check is a cache miss, so jobs share them.

use rayon::prelude::*;
use swarmbench_engine::{Phase, Split};

use super::food_in_view::FoodInView;
use crate::ants::ground::Ground;

/// The fewest checks worth a job: about 20 µs of work.
const CHECK: Split = Split::at_least(200);

#[derive(Debug, Default)]
pub(super) struct Piles {
    /// For each pile that is due, whether it was gone before any was placed.
    was_gone: Vec<bool>,
}

impl Piles {
    pub(super) fn regrow(&mut self, ground: &mut Ground, food_in_view: &mut FoodInView, phase: Phase) {
        let due = ground.due_piles();
        self.was_gone.resize(due.len(), false);
        let job_piles = CHECK.length(due.len());
        self.was_gone.par_chunks_mut(job_piles).enumerate().for_each(|(job, was_gone)| {
            let piles = was_gone.iter_mut().zip(due.clone().skip(job * job_piles));
            phase.job(|| piles.for_each(|(was_gone, pile)| *was_gone = ground.is_gone(pile)));
        });
        for (pile, &was_gone) in due.zip(&self.was_gone) {
            // A pile that was just placed may lie on this one.
            if was_gone && ground.is_gone(pile) {
                ground.place_pile(pile);
                food_in_view.add_pile(ground, ground.piles[pile]);
            }
        }
    }
}
