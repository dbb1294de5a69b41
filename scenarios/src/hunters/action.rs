//! What happens to a killer whatever it decides: radar, fuel, fire, worms and repairs.

use super::{
    effect::Effect,
    geometry::{Cell, is_within},
    killer::{ACTION_TICKS, AMMUNITION, FUEL, FULL_HEALTH, LASER_DAMAGE, REPAIR_PACKS, State, Task},
    states::Move,
    turn::Turn,
};

const ROCKET_DAMAGE: u16 = 200;
const ACTIONS_PER_ROCKET: u32 = 2;
const WORM_VOLLEYS: u32 = 2;
const RESISTED_PERCENT: u32 = 70;
/// The health that drones restore with one repair pack.
const PACK_HEALTH: u16 = 30;
const HOMEBASE_HEALTH: u16 = 150;
/// A homebase hands over each request in this many actions.
const LOADING_ACTIONS: u16 = 10;

impl Turn<'_> {
    /// One action, under a `volley` of so much damage.
    #[inline]
    pub(super) fn act(&mut self, volley: u32) {
        match self.killer.state {
            State::Lost => return,
            State::Attack => self.fire(),
            State::ReArm => self.load(),
            _ => {}
        }
        self.chart();
        let has_roboport = self.loadout().has_drones && self.killer.state != State::Attack;
        let killer = &mut *self.killer;
        killer.items[FUEL] = killer.items[FUEL].saturating_sub(u16::from(!killer.motion.is_standing()));
        let damage = volley * WORM_VOLLEYS;
        killer.health = killer.health.saturating_sub((damage * (100 - RESISTED_PERCENT) / 100) as u16);
        if killer.health == 0 {
            self.make(Move::To(State::Lost));
        } else if has_roboport & (killer.health < FULL_HEALTH) & (killer.items[REPAIR_PACKS] > 0) {
            killer.items[REPAIR_PACKS] -= 1;
            killer.health = FULL_HEALTH.min(killer.health + PACK_HEALTH);
        }
    }

    /// The cell that an attacker shoots at: its target, and then the enemies in range that were taken
    /// with it.
    pub(super) fn cell_to_shoot(&self) -> Option<Cell> {
        let enemies = &self.ground.enemies;
        let loadout = self.loadout();
        let is_loaded = loadout.has_laser || self.killer.items[AMMUNITION] > 0;
        let mut cluster = self.killer.target().filter(|_| is_loaded)?.cell.cluster(enemies.side());
        cluster.find(|&cell| enemies.is_at(cell) && self.has_in_range(cell))
    }

    pub(super) fn has_in_range(&self, cell: Cell) -> bool {
        is_within(self.killer.motion.position, cell.centre(), self.loadout().range_tiles())
    }

    fn fire(&mut self) {
        if self.killer.target().is_some_and(|target| self.has_in_range(target.cell)) {
            self.killer.motion.halt();
        }
        let Some(at) = self.cell_to_shoot() else { return };
        if self.loadout().has_laser {
            self.effects.push(Effect::Shot { at, damage: LASER_DAMAGE });
        } else if (self.ground.now / ACTION_TICKS).is_multiple_of(ACTIONS_PER_ROCKET) {
            self.killer.items[AMMUNITION] -= 1;
            self.effects.push(Effect::Shot { at, damage: ROCKET_DAMAGE });
        }
    }

    fn load(&mut self) {
        if self.has_home() {
            let requests = self.loadout().requests();
            self.killer.health = FULL_HEALTH.min(self.killer.health + HOMEBASE_HEALTH);
            for (held, requested) in self.killer.items.iter_mut().zip(requests) {
                *held = requested.min(*held + requested / LOADING_ACTIONS);
            }
        }
    }

    /// Whether the homebase that the killer went to still stands.
    pub(super) fn has_home(&self) -> bool {
        matches!(self.killer.task, Task::Home(Some(home)) if self.ground.homes.is_at(home))
    }

    #[inline]
    pub(super) fn chart(&mut self) {
        let here = self.killer.motion.chunk_cell();
        if std::mem::replace(&mut self.killer.charted_from, here) != here
            && !self.ground.radar(here).is_full(&self.ground.charted)
        {
            self.effects.push(Effect::Charted(here));
        }
    }
}
