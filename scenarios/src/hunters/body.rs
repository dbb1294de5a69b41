//! What happens to a killer whatever it decides: radar, fuel, fire, worms and repairs.

use super::{
    geometry::{Cell, is_within},
    killer::{AMMUNITION, Errand, FUEL, FULL_HEALTH, REPAIR_PACKS, State},
    states::Move,
    turn::{Effect, Turn},
};

/// The ticks from one beat of a killer to its next. All rates here are per beat.
pub(super) const BEAT_TICKS: u32 = 30;

const ROCKET_DAMAGE: u16 = 200;
const BEATS_A_ROCKET: u32 = 2;
pub(super) const LASER_DAMAGE: u16 = 120;
pub(super) const LASER_RANGE_TILES: u32 = 15;
pub(super) const ROCKET_RANGE_TILES: u32 = 36;
const WORM_VOLLEYS: u32 = 2;
const RESISTED_PERCENT: u32 = 70;
/// What drones mend with one repair pack.
const PACK_HEALTH: u16 = 30;
const HOMEBASE_HEALTH: u16 = 150;
/// A homebase hands over each request in this many beats.
const LOADING_BEATS: u16 = 10;

impl Turn<'_> {
    #[inline]
    pub(super) fn beat(&mut self) {
        match self.killer.state {
            State::Lost => return,
            State::Attack => self.fire(),
            State::ReArm => self.load(),
            _ => {}
        }
        self.chart();
        let has_roboport = self.loadout().has_drones && self.killer.state != State::Attack;
        let killer = &mut *self.killer;
        killer.items[FUEL] = killer.items[FUEL].saturating_sub(u16::from(!killer.gait.is_standing()));
        let damage = self.ground.enemies.volley_at(killer.gait.position) * WORM_VOLLEYS;
        killer.health = killer.health.saturating_sub((damage * (100 - RESISTED_PERCENT) / 100) as u16);
        if killer.health == 0 {
            self.make(Move::To(State::Lost));
        } else if has_roboport & (killer.health < FULL_HEALTH) & (killer.items[REPAIR_PACKS] > 0) {
            killer.items[REPAIR_PACKS] -= 1;
            killer.health = FULL_HEALTH.min(killer.health + PACK_HEALTH);
        }
    }

    /// What an attacker shoots at: its target, and then the enemies in range that were taken with it.
    pub(super) fn mark(&self) -> Option<Cell> {
        let (enemies, loadout) = (&self.ground.enemies, self.loadout());
        let is_loaded = loadout.has_laser || self.killer.items[AMMUNITION] > 0;
        let mut cluster = self.killer.target().filter(|_| is_loaded)?.cell.cluster(enemies.side());
        cluster.find(|&cell| enemies.is_at(cell) && self.has_in_range(cell))
    }

    pub(super) fn has_in_range(&self, cell: Cell) -> bool {
        is_within(self.killer.gait.position, cell.centre(), self.loadout().range_tiles())
    }

    fn fire(&mut self) {
        if self.killer.target().is_some_and(|target| self.has_in_range(target.cell)) {
            self.killer.gait.halt();
        }
        let Some(at) = self.mark() else { return };
        if self.loadout().has_laser {
            self.effects.push(Effect::Shot { at, damage: LASER_DAMAGE });
        } else if (self.ground.now / BEAT_TICKS).is_multiple_of(BEATS_A_ROCKET) {
            self.killer.items[AMMUNITION] -= 1;
            self.effects.push(Effect::Shot { at, damage: ROCKET_DAMAGE });
        }
    }

    fn load(&mut self) {
        if self.has_home() {
            let requests = self.loadout().requests();
            self.killer.health = FULL_HEALTH.min(self.killer.health + HOMEBASE_HEALTH);
            for (held, requested) in self.killer.items.iter_mut().zip(requests) {
                *held = requested.min(*held + requested / LOADING_BEATS);
            }
        }
    }

    /// Whether the homebase that it went to still stands.
    pub(super) fn has_home(&self) -> bool {
        matches!(self.killer.errand, Errand::Home(Some(home)) if self.ground.homes.is_at(home))
    }

    #[inline]
    fn chart(&mut self) {
        let (x, y) = self.killer.gait.cell().chunk();
        let here = Cell::of_chunk(x, y);
        if std::mem::replace(&mut self.killer.charted_from, here) != here
            && !self.ground.radar(here).is_full(&self.ground.charted)
        {
            self.effects.push(Effect::Charted(here));
        }
    }
}
