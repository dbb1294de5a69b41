//! `peer-hecs`: the reference's rules, with each ant an entity of the `hecs` ECS.
//!
//! All ants share one archetype for life, which is the ECS's best case, and are walked in parallel
//! through its batched iterator. `hecs` has no way to reorder entities, so they stay as spawned.

use hecs::Entity;
use rayon::prelude::*;
use swarmbench_engine::Phases;
use swarmbench_scenarios::{
    ants::{Ant, Ground, Mind, Tile, World},
    scenario::Stepper,
};

/// As many as the reference puts in a job.
const BATCH_ANTS: u32 = 4096;

struct Id(u32);
struct Home(Tile);

pub(super) struct Hecs {
    ground: Ground,
    ants: hecs::World,
}

impl Hecs {
    fn spawn(&mut self, ants: &[Ant]) {
        let components = ants.iter().map(|ant| (Id(ant.id), ant.tile, Home(ant.home), ant.mind));
        self.ants.spawn_batch(components).for_each(drop);
    }
}

fn world_of(ground: Ground, ants: &hecs::World) -> World {
    let mut query = ants.query::<(&Id, &Tile, &Home, &Mind)>();
    let ants = query.iter().map(|(id, &tile, home, &mind)| Ant { id: id.0, tile, home: home.0, mind });
    World::from_parts(ground, ants)
}

impl Stepper<World> for Hecs {
    fn load(world: World) -> Self {
        let (ground, ants) = world.into_parts();
        let mut stepper = Self { ground, ants: hecs::World::new() };
        stepper.spawn(&ants);
        stepper
    }

    fn reload(&mut self, world: &World) {
        let (ground, ants) = world.parts();
        self.ground.copy_from(ground);
        self.ants.clear();
        self.spawn(ants);
    }

    fn tick(&mut self, phases: Phases) {
        let Self { ground, ants } = self;
        let mut claims: Vec<_> = phases.run("walk", |phase| {
            let walk = |(entity, id, tile, home, mind): (Entity, &Id, &mut Tile, &Home, &mut Mind)| {
                let mut ant = Ant { id: id.0, tile: *tile, home: home.0, mind: *mind };
                let claim = ground.walk(&mut ant);
                *tile = ant.tile;
                *mind = ant.mind;
                claim.map(|claim| (id.0, entity, claim))
            };
            let query = ants.query_mut::<(Entity, &Id, &mut Tile, &Home, &mut Mind)>();
            let batches = query.into_iter_batched(BATCH_ANTS).par_bridge();
            batches.flat_map_iter(|batch| phase.job(|| batch.filter_map(walk).collect::<Vec<_>>())).collect()
        });
        phases.run("claim", |_| {
            claims.sort_by_key(|claim| claim.0);
            let mut minds = ants.view_mut::<&mut Mind>();
            for (_, entity, claim) in claims {
                ground.grant(claim, minds.get_mut(entity).expect("no ant is despawned"));
            }
        });
        phases.run("deposit", |_| {
            for (&tile, &mind) in ants.query_mut::<(&Tile, &Mind)>() {
                ground.deposit(tile, mind);
            }
        });
        ground.end_tick(phases);
    }

    fn audit(&mut self) {
        for (&tile, &mind) in self.ants.query_mut::<(&Tile, &Mind)>() {
            self.ground.audit(tile, mind);
        }
    }

    fn world(&self) -> World {
        world_of(self.ground.clone(), &self.ants)
    }

    fn into_world(self) -> World {
        world_of(self.ground, &self.ants)
    }
}
