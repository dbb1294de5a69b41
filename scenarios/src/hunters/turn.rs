//! One killer's turn. It changes only itself, and lists what it does to the rest of the world.

use std::ops::Range;

use super::{
    board::Target,
    body::BEAT_TICKS,
    geometry::Cell,
    ground::Ground,
    groups::Membership,
    killer::{Errand, Killer, Loadout, Plan, State},
    rota::turn,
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

/// The ids of the killers that have a turn in this tick.
#[derive(Clone, Debug)]
pub(super) struct Due {
    beats: Range<usize>,
    updates: Range<usize>,
}

impl Due {
    pub(super) fn now(killers: usize, ground: &Ground) -> Self {
        let [beats, updates] =
            [BEAT_TICKS, ground.parameters.freq_state].map(|period| turn(killers, ground.now, period));
        Self { beats, updates }
    }

    /// Each id once, in rising order.
    pub(super) fn runs(&self) -> [Range<usize>; 2] {
        let mut runs = [self.beats.clone(), self.updates.clone()];
        runs.sort_unstable_by_key(|run| run.start);
        let [first, second] = runs;
        [first.clone(), second.start.max(first.end)..second.end.max(first.end)]
    }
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
        self.killer.needs_home(self.id, &self.ground.parameters)
    }

    /// Its beat and its state update, each if it is due.
    #[inline]
    pub(super) fn take(&mut self, due: &Due) {
        self.killer.gait.walk_to(self.ground.now);
        if due.beats.contains(&(self.id as usize)) {
            self.beat();
        }
        if due.updates.contains(&(self.id as usize)) {
            self.update();
        }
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

impl Ground {
    /// Has one killer do something out of its turn, with effect at once. `effects` is scratch.
    pub(super) fn command(
        &mut self,
        id: usize,
        killers: &mut [Killer],
        effects: &mut Vec<Effect>,
        order: impl FnOnce(&mut Turn),
    ) {
        killers[id].gait.walk_to(self.now);
        order(&mut Turn { id: id as u32, killer: &mut killers[id], ground: self, effects });
        effects.drain(..).for_each(|effect| self.apply(effect, killers));
    }
}
