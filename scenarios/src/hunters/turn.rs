//! One killer's turn. It changes only itself, and lists what it does to the rest of the world.

use super::{
    board::Target,
    geometry::Cell,
    ground::Ground,
    groups::Membership,
    killer::{Errand, Killer, Loadout, Plan, State},
};

/// Something that a killer did. Effects are applied in the order of ids, after all have had their turn.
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

pub(super) struct Turn<'a> {
    pub(super) id: u32,
    pub(super) killer: &'a mut Killer,
    pub(super) ground: &'a Ground,
    pub(super) effects: &'a mut Vec<Effect>,
}

impl Turn<'_> {
    #[inline]
    pub(super) fn loadout(&self) -> Loadout {
        Loadout::of(self.id, &self.ground.parameters)
    }

    #[inline]
    pub(super) fn needs_home(&self) -> bool {
        self.killer.is_hurt(&self.ground.parameters) || self.killer.is_out_of_an_item(self.loadout())
    }

    /// Its cell if it could be given a target now, or else [`Cell::NOWHERE`].
    #[inline]
    pub(super) fn post(&self) -> Cell {
        let is_free = self.killer.state == State::Idle && self.killer.errand == Errand::None;
        if is_free && !self.needs_home() { self.killer.gait.cell() } else { Cell::NOWHERE }
    }

    /// Gives up its target, its group and its request for a path, and takes on `errand`.
    pub(super) fn change_errand(&mut self, errand: Errand) {
        let target = self.killer.target().filter(|_| self.killer.holds_claim);
        self.effects.extend(target.map(Effect::Released));
        self.leave_group();
        (self.killer.errand, self.killer.holds_claim, self.killer.plan) = (errand, false, Plan::Unasked);
    }

    pub(super) fn leave_group(&mut self) {
        self.effects.extend(self.killer.group.take().map(|group| Effect::Left { killer: self.id, group }));
    }
}
