//! The layers that the scans read, with a byte for each chunk, for the variants that do not work on bits.

use std::ops::Range;

use swarmbench_engine::Grid;
use swarmbench_kernels::scan::Layers;

use super::{effect::Effect, ground::Ground, killer::Killer};

#[derive(Debug)]
pub(super) struct ByteLayers {
    polluted: Grid<bool>,
    charted: Grid<bool>,
    water: Grid<bool>,
}

impl ByteLayers {
    pub(super) fn of(ground: &Ground) -> Self {
        let Layers { polluted, charted, water, .. } = ground.layers();
        Self { polluted: polluted.into(), charted: charted.into(), water: water.into() }
    }

    pub(super) fn layers(&self) -> Layers<'_, Grid<bool>> {
        Layers::new(&self.polluted, &self.charted, &self.water)
    }

    /// Takes note that the cloud has changed in `rows`.
    pub(super) fn follow_cloud(&mut self, ground: &Ground, rows: Range<usize>) {
        for y in rows {
            for (is_polluted, &held) in self.polluted.row_mut(y).iter_mut().zip(ground.cloud.pollution.row(y))
            {
                *is_polluted = held > 0;
            }
        }
    }

    /// Applies an effect to the ground, and to these layers.
    #[inline]
    pub(super) fn apply(&mut self, effect: Effect, ground: &mut Ground, killers: &[Killer]) {
        if let Effect::Charted(cell) = effect {
            ground.radar(cell).places().for_each(|chunk| self.charted[chunk] = true);
        }
        ground.apply(effect, killers);
    }
}
