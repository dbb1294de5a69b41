//! The things that can stand on a route.

use serde::Deserialize;

use super::geometry::Position;
use crate::scenario::spelling::in_any_case;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(remote = "Self", rename_all = "lowercase")]
pub(super) enum Obstacle {
    Tree,
    Wall,
}

in_any_case!(Obstacle);

/// A tree or a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Thing {
    pub(super) position: Position,
    pub(super) obstacle: Obstacle,
    /// The tick in which a drone will have felled the thing.
    pub(super) falls: u32,
}

impl Thing {
    /// The radius of any thing, in tiles.
    pub(super) const BODY: f32 = 0.5;

    pub(super) fn new(obstacle: Obstacle, position: Position) -> Self {
        Self { position, obstacle, falls: u32::MAX }
    }
}
