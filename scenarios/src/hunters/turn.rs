//! One killer's turn. The killer changes only itself, and lists what it does to the rest of the world.

use std::ops::Range;

use glam::IVec2;

use super::{
    effect::Effect,
    ground::Ground,
    killer::{ACTION_TICKS, Killer, Loadout, Plan, Task},
    round_robin::round_robin,
};

/// The ids of the killers that have a turn in this tick.
#[derive(Clone, Debug)]
pub(super) struct Due {
    pub(super) actions: Range<usize>,
    pub(super) updates: Range<usize>,
}

impl Due {
    pub(super) fn now(killers: usize, ground: &Ground) -> Self {
        let [actions, updates] = [ACTION_TICKS, ground.parameters.freq_state]
            .map(|period| round_robin(killers, ground.now, period));
        Self { actions, updates }
    }

    /// Two runs that hold each due id once, in rising order.
    pub(super) fn runs(&self) -> [Range<usize>; 2] {
        let mut runs = [self.actions.clone(), self.updates.clone()];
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

    /// Runs the killer's action and its state update, each if it is due.
    #[inline]
    pub(super) fn take(&mut self, due: &Due) {
        self.killer.motion.walk_to(self.ground.now);
        let enemies = &self.ground.enemies;
        self.take_in_place(due, |position| enemies.volley_at(position));
    }

    /// As [`Self::take`], for a killer that has walked. `volley_at` says what the worms do at its position.
    #[inline]
    pub(super) fn take_in_place(&mut self, due: &Due, volley_at: impl FnOnce(IVec2) -> u32) {
        if due.actions.contains(&(self.id as usize)) {
            self.act(volley_at(self.killer.motion.position));
        }
        if due.updates.contains(&(self.id as usize)) {
            self.update();
        }
    }

    /// Gives up the killer's target, its group and its request for a path, and takes on `task`.
    pub(super) fn change_task(&mut self, task: Task) {
        let target = self.killer.target().filter(|_| self.killer.holds_claim);
        self.effects.extend(target.map(Effect::Released));
        self.leave_group();
        self.killer.task = task;
        self.killer.holds_claim = false;
        self.killer.plan = Plan::Unasked;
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
        killers[id].motion.walk_to(self.now);
        order(&mut Turn { id: id as u32, killer: &mut killers[id], ground: self, effects });
        effects.drain(..).for_each(|effect| self.apply(effect, killers));
    }
}
