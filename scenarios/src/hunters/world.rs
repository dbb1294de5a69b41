//! The state of a whole world.

use super::{assign::Bids, ground::Ground, killer::Killer};

/// The land, its cloud, its enemies and a fleet of killers, at one tick.
#[derive(Clone, Debug)]
pub struct World {
    pub(super) ground: Ground,
    /// The killers, by id.
    pub(super) killers: Vec<Killer>,
    pub(super) bids: Bids,
}

impl World {
    /// This world with every killer's position up to date.
    pub(super) fn walked(mut self) -> Self {
        self.killers.iter_mut().for_each(|killer| killer.motion.walk_to(self.ground.now));
        self
    }

    pub(super) fn running_packs(&self) -> u64 {
        let lanes = self.ground.factories.iter().flat_map(|factory| factory.lanes.iter().flatten());
        lanes.filter(|lane| lane.health > 0).count() as u64
    }

    pub(super) fn messages(&self) -> Vec<(&'static str, String)> {
        self.ground.messages.of_tick(self.ground.now.wrapping_sub(1))
    }
}
