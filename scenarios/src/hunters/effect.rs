//! What a killer does to the rest of the world.

use super::{geometry::Cell, groups::Membership, killer::State, target::Target};

/// Something that a killer did. Effects are applied in the order of ids, after all killers have had
/// their turn.
#[derive(Clone, Copy, Debug)]
pub(super) enum Effect {
    Moved { from: State, to: State },
    Charted(Cell),
    Shot { at: Cell, damage: u16 },
    AskedForPath { killer: u32 },
    Released(Target),
    GaveUp(Target),
    Arrived(Membership),
    Left { killer: u32, group: Membership },
    Rearmed,
}
