//! The older rule: two killers swap targets when that shortens their way by enough.
//!
//! One of the two must then gain half of that distance itself. So each killer need only look at the claims
//! that are that much nearer than its own, and in one period every pair that could swap is seen.

use super::{
    effect::Effect,
    geometry::{CELL_TILES, tiles_between},
    ground::Ground,
    killer::{Killer, State, Task},
    round_robin::round_robin,
    states::Move,
    target::Target,
    window::Window,
};

/// A swap with the killer `victim`, which is on its way to `target`.
#[derive(Clone, Copy)]
struct Swap {
    victim: usize,
    target: Target,
    saved_tiles: f64,
}

impl Ground {
    /// Makes the swaps of this tick's killers. `effects` is scratch.
    pub(super) fn steal(&mut self, killers: &mut [Killer], effects: &mut Vec<Effect>) {
        if !self.parameters.steals {
            return;
        }
        for thief in round_robin(killers.len(), self.now, self.parameters.freq_reassign) {
            let Some(own) = self.swappable_target(&mut killers[thief]) else { continue };
            let Some(Swap { victim, target: other, .. }) = self.best_swap(thief, own, killers) else {
                continue;
            };
            for id in [thief, victim] {
                self.command(id, killers, effects, |turn| turn.change_task(Task::None));
            }
            for (id, target) in [(thief, other), (victim, own)] {
                self.accept(id as u32, &mut killers[id], target);
                self.command(id, killers, effects, |turn| turn.make(Move::To(State::Planning)));
            }
            self.counters.targets_swapped += 2;
        }
    }

    /// The target of a killer that is on its way, and that no other killer counts on.
    fn swappable_target(&self, killer: &mut Killer) -> Option<Target> {
        let target = killer.target().filter(|_| killer.holds_claim)?;
        let is_alone = match killer.group {
            Some(group) => self.groups.of(group).is_some_and(|group| group.members == 1),
            None => self.parameters.group_size(target.kind) == 1,
        };
        killer.motion.walk_to(self.now);
        let is_on_its_way =
            matches!(killer.state, State::Planning | State::Leader | State::Walking | State::Approach);
        (is_alone && is_on_its_way).then_some(target)
    }

    /// The swap that saves most.
    fn best_swap(&self, thief: usize, own: Target, killers: &mut [Killer]) -> Option<Swap> {
        let motion = &killers[thief].motion;
        let least = f64::from(self.parameters.steal_distance);
        let here = motion.position;
        let cell = motion.cell();
        let kind = own.kind;
        let way = tiles_between(here, own.cell.centre());
        let claimed = &self.target_lists.by_kind[kind as usize].claimed;
        let mut best: Option<Swap> = None;
        let tiles_per_bit = f64::from(CELL_TILES) * (self.enemies.side() / claimed.width()) as f64;
        let radius = ((way - least / 2.0) / tiles_per_bit + 1.0) as usize;
        Window::around(Target { kind, cell }.bit(), radius, claimed.width()).for_each_one(claimed, |bit| {
            let gain = way - tiles_between(here, kind.cell(bit).centre());
            let Some(&victim) = (gain >= least / 2.0).then(|| &self.target_lists.holders[&kind.cell(bit)])
            else {
                return;
            };
            let Some(other) = self.swappable_target(&mut killers[victim as usize]) else { return };
            let there = killers[victim as usize].motion.position;
            let saved =
                gain + tiles_between(there, other.cell.centre()) - tiles_between(there, own.cell.centre());
            if saved >= least && best.is_none_or(|best| saved > best.saved_tiles) {
                best = Some(Swap { victim: victim as usize, target: other, saved_tiles: saved });
            }
        });
        best
    }
}
