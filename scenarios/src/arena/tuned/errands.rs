//! The lookers that see no enemy. Those that want equipment are few, so they wait until they fill a search.

use glam::Vec2;

use super::{block::LANES, bounds::Bounds, box_tree::BoxTree, look::Scene, search::Search};
use crate::arena::{
    ability_table::SIGHT,
    body::GONE,
    items::{Item, Place},
    look::{self, Intent},
};

/// Where the pads lie. Pads never move, so their tree is built once.
#[derive(Debug)]
pub(super) struct Pads {
    /// Padded to whole blocks.
    places: Vec<Vec2>,
    boxes: BoxTree,
}

impl Pads {
    pub(super) fn new(pads: &[Item]) -> Self {
        let mut places = vec![GONE; pads.len().next_multiple_of(LANES)];
        places.iter_mut().zip(pads).for_each(|(place, pad)| *place = pad.position);
        let mut boxes = BoxTree::new(places.len() / LANES);
        for (bounds, places) in boxes.leaves_mut().iter_mut().zip(places.chunks(LANES)) {
            *bounds = Bounds::of(places.iter().copied());
        }
        boxes.refit();
        Self { places, boxes }
    }
}

/// An item that unit `id` has reached, and takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct ReachedItem {
    pub(super) id: usize,
    pub(super) place: Place,
}

/// Finds the intents of one job's idle lookers.
pub(super) struct Errands<'a> {
    scene: Scene<'a>,
    /// The intents of the job's lookers, from the unit `first` on.
    pub(super) intents: &'a mut [Intent],
    first: usize,
    reached_items: &'a mut Vec<ReachedItem>,
    /// The bots that are waiting, by id and as seekers.
    ids: [usize; LANES],
    waiting: usize,
    search: Search,
}

impl<'a> Errands<'a> {
    pub(super) fn new(
        scene: Scene<'a>,
        first: usize,
        intents: &'a mut [Intent],
        reached_items: &'a mut Vec<ReachedItem>,
    ) -> Self {
        Self { scene, intents, first, reached_items, ids: [0; LANES], waiting: 0, search: Search::new() }
    }

    /// Finds the intent of unit `id`, by the next [`Self::finish`] at the latest. Ids must rise.
    #[inline(always)]
    pub(super) fn add(&mut self, id: usize) {
        let Scene { context, units, .. } = self.scene;
        let block = &units.blocks[id / LANES];
        let lane = id % LANES;
        let wanted = context.ability_table.wanted(block.gear(lane));
        if (wanted == 0) | block.is_animal(lane) | (block.health[lane] == 0) {
            return self.settle(id, None);
        }
        self.ids[self.waiting] = id;
        self.search.seek(self.waiting, units.seen[id], SIGHT, wanted);
        self.waiting += 1;
        if self.waiting == LANES {
            self.finish();
        }
    }

    /// Searches for the bots that are waiting.
    pub(super) fn finish(&mut self) {
        if self.waiting == 0 {
            return;
        }
        let Scene { context, units, items, pads: all_pads } = self.scene;
        let mut pads = std::mem::replace(&mut self.search, Search::new());
        let mut drops = pads.clone();
        pads.run(&all_pads.places, &all_pads.boxes, |pad| items.pads[pad].on_pad(context.tick));
        drops.run(&units.drop_places, &units.drop_boxes, |unit| items.drops[unit].in_drop(context.tick));
        for lane in 0..std::mem::take(&mut self.waiting) {
            let id = self.ids[lane];
            self.settle(id, items.nearer(pads.nearest(lane), drops.nearest(lane), units.seen[id]));
        }
    }

    /// Sets the intent of unit `id`, for which `item` is the nearest that it wants.
    #[inline]
    fn settle(&mut self, id: usize, item: Option<Place>) {
        let Scene { context, units, items, .. } = self.scene;
        let body = units.blocks[id / LANES].body(id % LANES, units.seen[id]);
        let intent = look::intent(id, &body, context, items, || None, || item);
        self.intents[id - self.first] = intent;
        if let Intent::Take(place) = intent {
            self.reached_items.push(ReachedItem { id, place });
        }
    }
}
