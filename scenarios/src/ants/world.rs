//! The state of a whole world.

use super::{
    ant::{Ant, Mind, Tile},
    ground::Ground,
};

/// The ground, and one struct for each ant in the order of their birth.
#[derive(Clone, Debug)]
pub struct World {
    pub(super) ground: Ground,
    pub(super) ants: Vec<Ant>,
}

impl World {
    /// The world of `ground` with `ants` on it, which may come in any order.
    ///
    /// # Panics
    /// If an ant is not of this ground.
    pub fn from_parts(ground: Ground, ants: impl IntoIterator<Item = Ant>) -> Self {
        // An ant that is missing stays inside the wall, where `validate` finds it.
        let missing = Ant { id: u32::MAX, tile: Tile::default(), home: Tile::default(), mind: Mind::NEWBORN };
        let mut by_birth = vec![missing; ground.layout.ants];
        ants.into_iter().for_each(|ant| by_birth[ant.id as usize] = ant);
        Self { ground, ants: by_birth }
    }

    /// The ground, and the ants in the order of their birth.
    pub fn into_parts(self) -> (Ground, Vec<Ant>) {
        (self.ground, self.ants)
    }

    /// The ground and the ants as in [`Self::into_parts`], borrowed.
    pub fn parts(&self) -> (&Ground, &[Ant]) {
        (&self.ground, &self.ants)
    }
}
