//! A box of tiles in a Tiled map.

use glam::I64Vec2;

/// The tiles from `least` to below `end`.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) least: I64Vec2,
    pub(super) end: I64Vec2,
}

impl Area {
    pub(super) fn size(self) -> I64Vec2 {
        self.end - self.least
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), end: self.end.max(other.end) }
    }
}
