//! The older rule: two killers swap targets when that shortens their way by enough.
//!
//! One of the two must then gain half of that itself. So each killer need only look at the claims
//! that are that much nearer than its own, and in one period every pair that could swap is seen.

use super::{
    board::Target,
    geometry::{CELL_TILES, tiles_between},
    ground::Ground,
    killer::{Errand, Killer, State},
    rota::turn,
    states::Move,
    turn::Effect,
    window::Window,
};

impl Ground {
    /// `effects` is scratch.
    pub(super) fn steal(&mut self, killers: &mut [Killer], effects: &mut Vec<Effect>) {
        if !self.parameters.steals {
            return;
        }
        for thief in turn(killers.len(), self.now, self.parameters.freq_reassign) {
            let Some(own) = self.tradable(&mut killers[thief]) else { continue };
            let Some((victim, other)) = self.best_swap(thief, own, killers) else { continue };
            for id in [thief, victim] {
                self.command(id, killers, effects, |turn| turn.change_errand(Errand::None));
            }
            for (id, target) in [(thief, other), (victim, own)] {
                self.accept(id as u32, &mut killers[id], target);
                self.command(id, killers, effects, |turn| turn.make(Move::To(State::Planning)));
            }
            self.tally.targets_swapped += 2;
        }
    }

    /// The target of a killer that is on its way, and that no other killer counts on.
    fn tradable(&self, killer: &mut Killer) -> Option<Target> {
        let target = killer.target().filter(|_| killer.holds_claim)?;
        let is_alone = match killer.group {
            Some(group) => self.groups.of(group).is_some_and(|group| group.members == 1),
            None => self.parameters.group_size(target.kind) == 1,
        };
        killer.gait.walk_to(self.now);
        let is_on_its_way =
            matches!(killer.state, State::Planning | State::Leader | State::Walking | State::Approach);
        (is_alone && is_on_its_way).then_some(target)
    }

    /// The killer with which a swap saves most, and its target.
    fn best_swap(&self, thief: usize, own: Target, killers: &mut [Killer]) -> Option<(usize, Target)> {
        let (gait, least) = (&killers[thief].gait, f64::from(self.parameters.steal_distance));
        let (here, cell, kind) = (gait.position, gait.cell(), own.kind);
        let way = tiles_between(here, own.cell.centre());
        let (claimed, mut best) = (&self.board.sheets[kind as usize].claimed, None);
        let tiles_a_bit = f64::from(CELL_TILES) * (self.enemies.side() / claimed.width()) as f64;
        let radius = ((way - least / 2.0) / tiles_a_bit + 1.0) as usize;
        Window::around(Target { kind, cell }.bit(), radius, claimed.width()).for_each_one(claimed, |bit| {
            let gain = way - tiles_between(here, kind.cell(bit).centre());
            let Some(&victim) = (gain >= least / 2.0).then(|| &self.board.holders[&kind.cell(bit)]) else {
                return;
            };
            let Some(other) = self.tradable(&mut killers[victim as usize]) else { return };
            let there = killers[victim as usize].gait.position;
            let saved =
                gain + tiles_between(there, other.cell.centre()) - tiles_between(there, own.cell.centre());
            if saved >= least && best.is_none_or(|(most, _, _)| saved > most) {
                best = Some((saved, victim as usize, other));
            }
        });
        best.map(|(_, victim, other)| (victim, other))
    }
}
