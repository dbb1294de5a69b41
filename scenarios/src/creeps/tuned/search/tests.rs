//! The search against the planner that defines it, on more crowds and goals than worlds give.

use swarmbench_engine::Random;

use super::{FLOOD_AFTER_NODES, Search};
use crate::{
    creeps::{
        World,
        creep::Goal,
        leg::{Leg, Outcome, Request},
        planner::Planner,
        tests::{export, setup},
        tuned::columns::Columns,
        zone::{Id, Zone},
    },
    scenario::Scenario,
};

/// Moves creeps onto every open tile beside one room's source.
fn shut_in_a_source(zone: &mut Zone) -> Goal {
    let source = zone.land.sites(zone.land.habitable[0]).source;
    let living = (0..zone.creeps.len() as Id).filter(|&id| zone.creep(id).is_alive());
    let apart = Vec::from_iter(living.filter(|&id| zone.tile_of(id).range(source) > 1));
    for (tile, id) in source.ring(1).zip(apart) {
        let from = std::mem::replace(&mut zone.creep_mut(id).tile, tile);
        zone.relist(id, from.room(), tile.room());
    }
    Goal::beside(source)
}

#[test]
fn every_plan_is_the_planners_own() {
    let mut outcomes = Vec::new();
    let mut floods = 0;
    for seed in 0..8_u64 {
        let max_nodes = [2000, 1, 700, 100_000][seed as usize % 4];
        let mut setup = setup(100, seed, &format!("shards = 1, max-nodes = {max_nodes}"));
        if seed >= 4 {
            // Open rooms with scattered walls and swamp have the largest buckets, and so the most ties.
            let terrain = |x: u32, y: u32| match Random::new(seed, x.into(), y.into()).below(30) {
                0 => '1',
                1..4 => '2',
                _ => '0',
            };
            setup = setup.with_map(&export([3, 2], terrain));
        }
        let mut zone = World::new(&setup).unwrap().zones.remove(0);
        let shut_in = shut_in_a_source(&mut zone);
        let columns = zone.clone().map_creeps(Columns::new);
        let mut random = Random::new(seed, 0, 0);
        for room_routing in [true, false] {
            let mut planner = Planner::new(room_routing);
            let mut search = Search::new(room_routing, zone.rooms.len());
            // The records must also survive running out of numbers.
            search.records.fill(u32::MAX);
            search.closed = 5_000_000;
            for creep in zone.creeps.iter().filter(|creep| creep.is_alive()) {
                let rooms = &zone.land.habitable;
                let sites = zone.land.sites(rooms[random.below(rooms.len() as u64) as usize]);
                let elsewhere = Goal { tile: sites.controller, range: random.below(3) as u32 };
                for goal in [shut_in, elsewhere] {
                    let around_creeps = random.below(3) > 0;
                    let request =
                        Request { player: creep.player, from: creep.tile, goal, room_routing, around_creeps };
                    let leg = Leg::new(&zone.land, request);
                    let plan = planner.plan(&zone, request);
                    assert_eq!(search.plan(&columns, &leg), plan, "seed {seed}, {request:?}");
                    floods += u32::from(
                        leg.is_routed_detour()
                            && plan.outcome != Outcome::Found
                            && plan.nodes > FLOOD_AFTER_NODES,
                    );
                    outcomes.push(plan.outcome);
                }
            }
        }
    }
    assert!(
        [Outcome::Found, Outcome::GaveUp, Outcome::NoPath].iter().all(|outcome| outcomes.contains(outcome))
    );
    assert!(floods > 20, "{floods} floods");
}
