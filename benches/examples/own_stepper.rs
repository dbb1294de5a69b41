//! Enters a stepper of `ants` named `mine`, which keeps the ants in storage of its own. Try
//! `verify ants --size 2000 --variant mine`.

use swarmbench::{
    Bench, Variant,
    engine::Phases,
    rayon::prelude::*,
    scenarios::{
        ants::{Ant, Claim, Ground, World},
        scenario::Stepper,
    },
};

/// The ground has the rules. This stepper only decides how the ants are stored and visited.
struct Mine {
    ground: Ground,
    /// The ants, in the order of their ids.
    ants: Vec<Ant>,
    /// What each ant reached for in this tick.
    claims: Vec<Option<Claim>>,
}

impl Stepper<World> for Mine {
    fn load(world: World) -> Self {
        let (ground, ants) = world.into_parts();
        Self { ground, ants, claims: Vec::new() }
    }

    fn tick(&mut self, phases: Phases) {
        let Self { ground, ants, claims } = self;
        phases.run("walk", |_| ants.par_iter_mut().map(|ant| ground.walk(ant)).collect_into_vec(claims));
        phases.run("claim", |_| {
            // The lowest id wins a crumb, so claims must be granted in the order of ids.
            for (ant, claim) in ants.iter_mut().zip(claims) {
                if let Some(claim) = *claim {
                    ground.grant(claim, &mut ant.mind);
                }
            }
        });
        phases.run("deposit", |_| ants.iter().for_each(|ant| ground.deposit(ant.tile, ant.mind)));
        ground.end_tick(phases);
    }

    /// Optional: it gives `simulate` the metric `tiles_visited`.
    fn audit(&mut self) {
        self.ants.iter().for_each(|ant| self.ground.audit(ant.tile, ant.mind));
    }

    fn world(&self) -> World {
        World::from_parts(self.ground.clone(), self.ants.iter().copied())
    }
}

fn main() -> std::process::ExitCode {
    Bench::built_in().variant(Variant::stepper::<Mine>("mine")).main()
}
