//! Carries out what processes asked for, other than steps and attacks, and lets time pass.

use super::{
    creep::{Role, State},
    room::SPAWN_HITS,
    storage::Creeps,
    tile::Tile,
    turn::Intents,
    zone::{Id, Traveller, Zone},
};

/// The hits that a spawn regains in a tick.
const REPAIR_HITS: u16 = 5;

/// Something that a process asked for. Where two intents conflict, the one whose process ran first wins.
#[derive(Clone, Copy, Debug)]
pub(super) enum Intent {
    /// Fill this creep slot.
    Spawn(Id),
    /// This intent and the next three are carried out by a creep, in its room.
    Claim(Id),
    AttackController(Id),
    EnterPortal(Id),
    Retire(Id),
    SafeMode(u8),
}

impl<C: Creeps> Zone<C> {
    /// Carries out all of a tick's `intents` but the steps, and keeps the portals and rooms.
    pub(super) fn resolve(&mut self, intents: &mut Intents) {
        self.strike(&mut intents.effects);
        intents.effects.clear();
        intents.others.drain(..).for_each(|intent| self.carry_out(intent));
        self.receive();
        self.keep_rooms();
    }

    pub(super) fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::Spawn(id) => self.spawn(id),
            Intent::SafeMode(room) => self.go_safe(room),
            Intent::Claim(id)
            | Intent::AttackController(id)
            | Intent::EnterPortal(id)
            | Intent::Retire(id)
                if !self.creep(id).is_alive() => {}
            Intent::Claim(id) => self.claim(id),
            Intent::AttackController(id) => {
                let room = usize::from(self.creep(id).tile.room());
                self.rooms[room].block_safe_mode(self.now);
                self.counters.controller_attacks += 1;
            }
            Intent::EnterPortal(id) => self.enter_portal(id),
            Intent::Retire(id) => self.retire(id),
        }
    }

    fn retire(&mut self, id: Id) {
        self.counters.creeps_retired += 1;
        self.vacate(id);
    }

    /// A free tile in the clearing around `site`.
    fn space_by(&self, site: Tile) -> Option<Tile> {
        site.ring(1).chain(site.ring(2)).find(|&tile| !self.is_occupied(tile))
    }

    /// A spawn makes one creep in a tick.
    fn spawn(&mut self, id: Id) {
        let role = self.creep(id).role;
        let base = self.creep(id).base.expect("only a base is asked to spawn");
        if self.room(base).spawn_hits > 0
            && self.room(base).spawn_ready_at <= self.now
            && let Some(tile) = self.space_by(self.land.sites(base).spawn)
        {
            self.rooms[usize::from(base)].spawn_ready_at = self.now + 1;
            self.counters.creeps_spawned += 1;
            self.enter(id, tile, role.life_ticks());
            if role == Role::Claimer {
                let player = usize::from(self.creep(id).player);
                self.players[player].known_taken = 0;
            }
        }
    }

    fn go_safe(&mut self, room: u8) {
        let room = &mut self.rooms[usize::from(room)];
        if let Some(owner) = room.owner.map(|owner| &mut self.players[usize::from(owner)])
            && owner.safe_until <= self.now
            && room.can_go_safe(self.now)
        {
            room.go_safe(self.now);
            owner.safe_until = room.safe_until;
            self.counters.safe_modes += 1;
        }
    }

    fn claim(&mut self, id: Id) {
        let number = self.creep(id).player;
        let room = self.creep(id).tile.room();
        if self.room(room).owner.is_some() {
            return;
        }
        self.rooms[usize::from(room)].claim(number, self.now);
        let player = &mut self.players[usize::from(number)];
        player.owned |= 1 << room;
        self.counters.rooms_claimed += 1;
        if !player.is_home {
            self.counters.rooms_claimed_abroad += 1;
            self.creeps.get_mut(player.creep_slots.end - 1).base = Some(room);
        }
        self.retire(id);
    }

    /// Ends a colony.
    pub(super) fn give_up(&mut self, number: u8) {
        let room = &mut self.rooms[usize::from(number)];
        self.players[usize::from(room.owner.take().expect("a colony has an owner"))].owned &= !(1 << number);
        room.spawn_hits = 0;
        self.ground.set_built(self.land.sites(number).spawn, false);
        self.counters.rooms_lost += 1;
    }

    fn enter_portal(&mut self, id: Id) {
        let creep = self.creep(id);
        let now = self.now;
        let portal =
            self.portals.iter().position(|&room| room == creep.tile.room()).expect("it is at a portal");
        let player = usize::from(creep.player);
        let ticks_to_live = creep.until - now;
        if self.players[player].leaving.is_none() {
            self.players[player].leaving = Some(Traveller { portal: portal as u8, ticks_to_live });
            self.vacate(id);
        }
    }

    /// Puts down the claimers that have come through portals, once their slots are free.
    fn receive(&mut self) {
        for player in 0..self.players.len() {
            let id = self.players[player].creep_slots.start;
            if let Some(traveller) = self.players[player].arriving
                && !self.creep(id).is_alive()
                && let room = self.portals[usize::from(traveller.portal) % self.portals.len()]
                && let Some(tile) = self.space_by(self.land.sites(room).portal)
            {
                self.players[player].arriving = None;
                self.players[player].known_taken = 0;
                self.counters.portal_crossings += 1;
                self.enter(id, tile, traveller.ticks_to_live);
            }
        }
    }

    /// Builds and repairs spawns, and gives up old colonies.
    fn keep_rooms(&mut self) {
        for number in 0..self.rooms.len() as u8 {
            let room = &mut self.rooms[usize::from(number)];
            if room.owner.is_none() {
                continue;
            } else if !room.is_base && self.now >= room.lapses_at.max(room.safe_until) {
                self.give_up(number);
            } else if room.spawn_hits > 0 {
                room.spawn_hits = SPAWN_HITS.min(room.spawn_hits + REPAIR_HITS);
            } else if self.now >= room.spawn_ready_at && !self.is_occupied(self.land.sites(number).spawn) {
                self.rooms[usize::from(number)].spawn_hits = SPAWN_HITS;
                self.build(self.land.sites(number).spawn);
            }
        }
    }

    /// Blocks `site`, and drops every cached path that crosses it.
    pub(super) fn build(&mut self, site: Tile) {
        self.ground.set_built(site, true);
        let land = &self.land;
        let stays_in_room = self.parameters.room_routing;
        for player in &mut self.players {
            self.counters.paths_dropped += player.cache.drop_paths(|mut tile, path| {
                let is_near = !stays_in_room || tile.room() == site.room();
                is_near
                    && path.iter().any(|direction| {
                        tile = land.step(tile, direction);
                        tile == site
                    })
            });
        }
    }

    /// Ends the life of a creep whose time is up.
    pub(super) fn expire(&mut self, id: Id) {
        self.counters.trips_outlived += u64::from(self.creep(id).state == State::OnTrip);
        self.retire(id);
    }
}
