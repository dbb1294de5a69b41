//! Equipment on the ground: on pads, which refill, and in the drops of destroyed bots.

use std::hint::select_unpredictable;

use glam::Vec2;
use swarmbench_kernels::{
    ability::{self, Mask},
    neighbours::NeighbourGrid,
};

use super::{
    ability_table::SIGHT,
    body::GONE,
    context::{Context, Stream},
    counters::Counts,
    layout::PLOT_PADS,
    unit::UnitStorage,
};

/// The ticks for which a drop lies.
const DROP_TICKS: u64 = 900;

/// How far from its base a pad lies, in sides of a plot.
const PAD_SPREAD: f32 = 0.12;

/// Some equipment in one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Item {
    pub(super) position: Vec2,
    pub(super) kit: Mask,
    /// The tick from which the item lies there.
    pub(super) since: u64,
}

impl Item {
    /// What a pad offers at `tick`.
    #[inline]
    pub(super) fn on_pad(&self, tick: u64) -> Mask {
        if tick >= self.since { self.kit } else { 0 }
    }

    /// What a drop offers at `tick`.
    #[inline]
    pub(super) fn in_drop(&self, tick: u64) -> Mask {
        if tick < self.since + DROP_TICKS { self.kit } else { 0 }
    }

    /// Where a drop lies at `tick`, or [`GONE`].
    #[inline]
    pub(super) fn place(&self, tick: u64) -> Vec2 {
        select_unpredictable(self.in_drop(tick) != 0, self.position, GONE)
    }
}

/// Names an [`Item`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Pad(u32),
    /// A drop, by the id of the unit that left it.
    Drop(u32),
}

#[derive(Clone, Debug)]
pub(super) struct Items {
    /// The pads, plot by plot.
    pub(super) pads: Vec<Item>,
    /// The last drop of each unit.
    pub(super) drops: Vec<Item>,
}

impl Items {
    /// Full pads, and no drop.
    pub(super) fn new(context: &Context) -> Self {
        let pad = |pad: usize| {
            let base = context.layout.base(pad / PLOT_PADS, pad).home;
            let position = context.around(base, PAD_SPREAD, &mut context.random(Stream::PadPlace, pad));
            Item { position, kit: stock(context, pad), since: 0 }
        };
        let pads = (0..context.layout.plots * PLOT_PADS).map(pad).collect();
        Self { pads, drops: vec![Item::default(); context.layout.units()] }
    }

    /// Pads never move, so this grid is built once.
    pub(super) fn pad_grid(&self) -> NeighbourGrid {
        let mut grid = NeighbourGrid::default();
        grid.rebuild(&self.pads.iter().map(|pad| pad.position).collect::<Vec<_>>(), SIGHT);
        grid
    }

    #[inline]
    pub(super) fn at(&self, place: Place) -> &Item {
        match place {
            Place::Pad(pad) => &self.pads[pad as usize],
            Place::Drop(unit) => &self.drops[unit as usize],
        }
    }

    /// Whichever of a `pad` and a `drop` is nearer to `centre`. A pad goes before a drop that is as near.
    #[inline]
    pub(super) fn nearer(&self, pad: Option<u32>, drop: Option<u32>, centre: Vec2) -> Option<Place> {
        let places = pad.map(Place::Pad).into_iter().chain(drop.map(Place::Drop));
        places.min_by_key(|&place| self.at(place).position.distance_squared(centre).to_bits())
    }

    /// Gives `bot` what it wants of what is still at `place`.
    pub(super) fn hand_over(
        &mut self,
        place: Place,
        bot: &mut impl UnitStorage,
        context: &Context,
        counts: &mut Counts,
    ) {
        let offered = match place {
            Place::Pad(_) => self.at(place).on_pad(context.tick),
            Place::Drop(_) => self.at(place).in_drop(context.tick),
        };
        let mut gear = bot.gear();
        let taken = offered & context.ability_table.wanted(gear);
        if taken == 0 {
            return;
        }
        ability::rows(taken)
            .for_each(|row| counts.scrapped += u64::from(context.ability_table.equip(&mut gear, row)));
        bot.set_gear(gear);
        match place {
            Place::Pad(pad) => {
                counts.taken_from_pads += 1;
                let item = &mut self.pads[pad as usize];
                item.since = context.tick + context.parameters.pickup_respawn.max(1);
                item.kit = stock(context, pad as usize);
            }
            Place::Drop(unit) => {
                counts.taken_from_drops += u64::from(taken.count_ones());
                self.drops[unit as usize].kit &= !taken;
            }
        }
    }
}

/// The next piece of equipment on `pad`: any pickup, with equal chances.
fn stock(context: &Context, pad: usize) -> Mask {
    let pickups = context.ability_table.pickups;
    let nth = context.random(Stream::PadStock, pad).below(pickups.count_ones().into());
    ability::rows(pickups).nth(nth as usize).map_or(0, |row| 1 << row)
}
