//! What the rules ask of the way in which a zone stores its creeps.

use super::{creep::Creep, tile::Tile, zone::Id};

/// The creep slots of a zone.
///
/// Walking changes a creep's `tile`, `fatigue`, `stuck`, `waited` and its place on its path. A store may keep
/// those apart, so a rule reads them only of a creep that it has had from [`Self::get_mut`] in this tick,
/// as a creep's process has its own. It finds any other creep by [`Self::tile`].
pub(super) trait Creeps {
    fn get(&self, id: Id) -> &Creep;

    fn get_mut(&mut self, id: Id) -> &mut Creep;

    fn tile(&self, id: Id) -> Tile;
}

impl Creeps for Vec<Creep> {
    fn get(&self, id: Id) -> &Creep {
        &self[usize::from(id)]
    }

    fn get_mut(&mut self, id: Id) -> &mut Creep {
        &mut self[usize::from(id)]
    }

    fn tile(&self, id: Id) -> Tile {
        self[usize::from(id)].tile
    }
}
