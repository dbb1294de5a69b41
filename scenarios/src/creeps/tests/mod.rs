//! Staged worlds for each rule, the model check of the handshake, and properties of generated worlds.

mod empire;
mod fights;
mod generated;
mod handshake;
mod moving;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use swarmbench_engine::Random;

use super::{
    Reference, Tuned, Typical,
    body::{Body, Part},
    counters::Counters,
    creep::{Assignment, Goal, Role, State},
    land::{room_terrain::Sites, source::TerrainSource},
    parameters::Parameters,
    shards::Sector,
    tile::{SIDE, Tile},
    world::World,
    zone::{Id, Zone},
};
use crate::scenario::{Setup, Stepper, testing::*};

/// A tick that no test reaches.
const NEVER: u32 = 1 << 30;

pub(super) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(super) fn setup(size: usize, seed: u64, preset: &str) -> Setup {
    Setup::new::<World>(size, seed).unwrap().with_preset(&preset.replace(", ", "\n")).unwrap()
}

/// A map export. `digit` gives the terrain at a column and row, counted in tiles from its top left.
pub(super) fn export([columns, rows]: [u32; 2], digit: impl Fn(u32, u32) -> char) -> String {
    let room = |index: u32| {
        let column = index % columns;
        let row = index / columns;
        let tiles = (0..SIDE * SIDE).map(|at| digit(column * SIDE + at % SIDE, row * SIDE + at / SIDE));
        json!({ "room": format!("E{column}S{row}"), "terrain": String::from_iter(tiles) })
    };
    json!({ "rooms": Value::from_iter((0..columns * rows).map(room)) }).to_string()
}

impl World {
    /// One shard with an empty row of rooms, and a player for each list of roles. No creep slot is filled.
    fn staged(preset: &str, rooms: u32, digit: impl Fn(u32, u32) -> char, players: &[&[Role]]) -> Self {
        let parameters = Parameters { shards: 1, ..Parameters::of(&setup(1, 1, preset)) };
        let terrain_source = TerrainSource::of(Some(&export([rooms, 1], digit))).unwrap();
        let (land, ground) = terrain_source.land(rooms as usize, &mut Random::new(1, 0, 0));
        let mut zones = vec![Zone::empty(parameters, land, ground, 1)];
        let home = zones[0].tile(0, 0).room();
        for roles in players {
            zones[0].add_player(
                true,
                roles.iter().map(|&role| Assignment { role, base: Some(home), source_room: home }),
            );
        }
        zones[0].creeps.iter_mut().for_each(|creep_slot| creep_slot.until = NEVER);
        Self::of(parameters, 1, vec![Sector::new(1, &mut zones)], zones)
    }

    /// [`Self::staged`], on plain ground.
    fn open(preset: &str, rooms: u32, players: &[&[Role]]) -> Self {
        Self::staged(preset, rooms, |_, _| '0', players)
    }

    fn zone(&mut self) -> &mut Zone {
        &mut self.zones[0]
    }

    fn tile(&self, x: u32, y: u32) -> Tile {
        self.zones[0].tile(x, y)
    }

    /// The sites of the room in this column.
    fn sites(&self, column: u32) -> Sites {
        self.zones[0].land.sites(self.tile(column * SIDE, 0).room())
    }

    /// Fills a slot with a creep of its role, which goes about its work.
    fn enlist(&mut self, id: Id, tile: Tile, ticks_to_live: u32) {
        self.zone().enter(id, tile, ticks_to_live);
        self.zone().counters.creeps_spawned += 1;
    }

    /// Fills a slot with a creep that fights where it stands, and never ages.
    fn pin(&mut self, id: Id, tile: Tile, parts: &[(Part, u8)], boost: u8) {
        self.enlist(id, tile, NEVER);
        let creep = self.zone().creep_mut(id);
        creep.body = Body::new(parts, boost);
        creep.thinks_at = NEVER;
        creep.update_movement();
    }

    /// Starts a creep on a trip to the very tile `to`.
    fn send(&mut self, id: Id, to: Tile) {
        self.zone().set_state(id, State::OnTrip);
        self.zone().creep_mut(id).goal = Goal { tile: to, range: 0 };
        self.zone().counters.trips_started += 1;
    }

    /// So many ticks later, as the variants agree.
    fn after(self, ticks: u32) -> Self {
        let expected = advanced::<_, Reference>(self.clone(), ticks as usize);
        assert_same(&expected, &advanced::<_, Typical>(self.clone(), ticks as usize));
        let actual = advanced::<_, Tuned>(self, ticks as usize);
        assert_same(&expected, &actual);
        actual
    }

    /// The first tick from now on after which `is_done` holds, which must come within 2,000.
    fn until(self, is_done: impl Fn(&Self) -> bool) -> Self {
        let mut stepper = Reference::load(self.clone());
        let is_last = |_: &u32| {
            stepper.tick(Default::default());
            is_done(&stepper.world())
        };
        let ticks = (1..=2000).find(is_last).expect("it never happened");
        self.after(ticks)
    }

    fn now(&self) -> u32 {
        self.zones[0].now
    }

    fn counters(&self) -> Counters {
        self.total_counters()
    }

    fn is_alive(&self, id: Id) -> bool {
        self.zones[0].creep(id).is_alive()
    }

    fn wounds(&self, id: Id) -> u16 {
        self.zones[0].creep(id).body.wounds()
    }

    fn place(&self, id: Id) -> [u32; 2] {
        self.zones[0].land.position(self.zones[0].creep(id).tile)
    }
}

impl Zone {
    /// The tile at a column and row, counted from the zone's top left.
    fn tile(&self, x: u32, y: u32) -> Tile {
        let room =
            self.land.room_layouts.iter().position(|layout| layout.place == [x / SIDE, y / SIDE]).unwrap();
        Tile::new(room as u8, x % SIDE, y % SIDE)
    }
}
