//! Applies a preset's timed events.

use super::{
    effect::Effect,
    event_file::Change,
    ground::Ground,
    homes::Homes,
    killer::{Killer, State, Task},
    states::Move,
};

impl Ground {
    /// Applies the events whose tick has come. `effects` is scratch.
    pub(super) fn run_events(&mut self, killers: &mut [Killer], effects: &mut Vec<Effect>) {
        let now = self.now;
        while let Some(event) = self.events.pop_if(|event| event.tick <= now) {
            let homes = self.homes.cells().iter().copied();
            match event.change {
                Change::Set(parameters) => {
                    self.parameters = parameters;
                    self.enemies.set_clearance(parameters.clearance_cells);
                    self.groups.resize(parameters.group_sizes);
                }
                Change::AddHome(cell) => {
                    self.homes = Homes::new(homes.chain([self.land.mainland_near(cell)]).collect())
                }
                Change::RemoveHome(cell) => {
                    let closest = self.homes.closest(cell);
                    self.homes = Homes::new(homes.filter(|&home| Some(home) != closest).collect());
                }
                Change::Aside { killer, .. } if killers[killer].state == State::Lost => {}
                Change::Aside { killer, to } => {
                    killers[killer].group.inspect(|&group| self.groups.disband(group));
                    self.command(killer, killers, effects, |turn| {
                        turn.change_task(Task::Aside(to));
                        turn.make(Move::To(State::Planning));
                    });
                }
            }
        }
    }
}
