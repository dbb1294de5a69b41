//! The phase `look`. Only one unit in 32 looks in a tick, so the grids hold only the box around those units.

use glam::Vec2;
use rayon::prelude::*;
use swarmbench_engine::{Phase, Split};
use swarmbench_kernels::{ability::Mask, neighbours::NeighbourGrid};

use super::fighter::Fighter;
use crate::arena::{
    body::GONE,
    context::Context,
    items::Items,
    look::{Intent, SLACK},
    view::{PointIndex, View},
};

/// The fewest looks worth a job: about 50 µs of work.
const LOOK: Split = Split::at_least(256);

/// The fewest units for which the two grids are worth building side by side.
const PARALLEL_UNITS: usize = 1 << 14;

#[derive(Debug, Default)]
pub(super) struct Looks {
    pads: NeighbourGrid,
    units: PointIndex,
    drops: PointIndex,
    /// The intent of each of this tick's lookers.
    pub(super) intents: Vec<Intent>,
}

impl Looks {
    pub(super) fn fit(&mut self, items: &Items) {
        self.pads = items.pad_grid();
    }

    pub(super) fn look(
        &mut self,
        units: &[Fighter],
        seen: &[Vec2],
        context: &Context,
        items: &Items,
        phase: Phase,
    ) {
        let lookers = context.lookers();
        let living = seen[lookers.clone()].iter().filter(|&&position| position != GONE);
        let margin = context.ability_table.sight(Mask::MAX) + SLACK;
        let low =
            (living.clone().fold(Vec2::MAX, |low, &position| low.min(position)) - margin).max(Vec2::ZERO);
        let high = living.fold(Vec2::ZERO, |high, &position| high.max(position)) + margin;
        let is_in_sight =
            move |&(_, position): &(u32, Vec2)| position.cmpge(low).all() & position.cmple(high).all();

        let places = items.drops.iter().map(|drop| drop.place(context.tick));
        let mut index_units = || self.units.rebuild((0..).zip(seen.iter().copied()).filter(is_in_sight));
        let index_drops = || self.drops.rebuild((0..).zip(places).filter(is_in_sight));
        if units.len() < PARALLEL_UNITS {
            index_units();
            index_drops();
        } else {
            rayon::join(|| phase.job(index_units), || phase.job(index_drops));
        }

        let view = View { context, items, pads: &self.pads, units: &self.units, drops: &self.drops };
        self.intents.resize(lookers.len(), Intent::Wait);
        let length = LOOK.length(lookers.len());
        self.intents.par_chunks_mut(length).enumerate().for_each(|(job, intents)| {
            phase.job(|| {
                for (id, intent) in (lookers.start + job * length..).zip(intents) {
                    *intent = view.intent(id, &units[id].body, units[id].gear);
                }
            });
        });
    }
}
