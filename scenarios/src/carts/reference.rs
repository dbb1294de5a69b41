//! The definition: one struct a vehicle, plain loops, and R*-trees that are loaded anew when their
//! contents move. Loading the tree of vehicles is most of a tick.

use rstar::{RTree, primitives::GeomWithData};
use swarmbench_engine::Phases;

use super::{
    geometry::{APPROXIMATION_ERROR, Position},
    rules::{
        self,
        index::{Index, SceneryIndex},
        leases, look, points,
    },
    thing::Thing,
    vehicle::Vehicle,
    world::Carts,
};
use crate::scenario::Stepper;

/// Advances [`Carts`] by the definition, on one thread.
#[derive(Debug)]
pub struct Reference {
    world: Carts,
    trees: Trees,
}

impl Stepper<Carts> for Reference {
    fn load(world: Carts) -> Self {
        let containers = world.factory.routes.layout.containers.iter().map(|container| container.position);
        let mut trees = Trees { containers: tree_of(containers), ..Trees::default() };
        trees.index_vehicles(&world.vehicles);
        trees.index_things(&world.factory.things);
        Self { world, trees }
    }

    fn tick(&mut self, phases: Phases) {
        let Self { world: Carts { factory, vehicles }, trees } = self;
        rules::upkeep(factory, vehicles, trees, &mut Vec::new(), phases);
        let mut due = Vec::new();
        let mut moved = 0;
        phases.run("move", |_| {
            for (row, vehicle) in vehicles.iter_mut().enumerate() {
                moved += u32::from(vehicle.advance());
                if vehicle.timer.is_due() {
                    due.push(row);
                }
            }
        });
        factory.with_area(|area| {
            phases.run("points", |_| due.iter().for_each(|&row| points::visit(area, &mut vehicles[row])));
            phases.run("leases", |_| {
                due.iter().for_each(|&row| leases::apply(area, &vehicles[row]));
                for &row in &due {
                    let Vehicle { trip, timer, .. } = &mut vehicles[row];
                    leases::wait_if_refused(area, trip, timer);
                }
            });
        });
        phases.run("index", |_| trees.index_vehicles(vehicles));
        phases.run("look", |_| {
            due.retain(|&row| vehicles[row].timer.is_due());
            let decisions: Vec<_> =
                due.iter().map(|&row| look::decide(factory, vehicles, trees, row)).collect();
            for (&row, decision) in due.iter().zip(&decisions) {
                decision.carry_out(&mut vehicles[row]);
            }
            factory
                .counters
                .end_tick(moved, decisions.iter().filter(|decision| decision.needs_query).count() as u32);
        });
    }

    fn audit(&mut self) {
        let Carts { factory, vehicles } = &mut self.world;
        factory.audit(vehicles.iter().map(|vehicle| (vehicle.position, vehicle.trip.kind)));
    }

    fn world(&self) -> Carts {
        self.world.clone()
    }

    fn into_world(self) -> Carts {
        self.world
    }
}

type Tree = RTree<GeomWithData<[f32; 2], u32>>;

#[derive(Debug, Default)]
struct Trees {
    vehicles: Tree,
    things: Tree,
    containers: Tree,
}

fn tree_of(positions: impl Iterator<Item = Position>) -> Tree {
    RTree::bulk_load(
        (0..).zip(positions).map(|(index, at)| GeomWithData::new(at.approximate().into(), index)).collect(),
    )
}

fn search(tree: &Tree, centre: Position, radius: f32, mut visit: impl FnMut(usize)) {
    let found =
        tree.locate_within_distance(centre.approximate().into(), (radius + APPROXIMATION_ERROR).powi(2));
    found.for_each(|found| visit(found.data as usize));
}

impl SceneryIndex for Trees {
    fn index_things(&mut self, things: &[Thing]) {
        self.things = tree_of(things.iter().map(|thing| thing.position));
    }

    fn things_near(&self, centre: Position, radius: f32, visit: impl FnMut(usize)) {
        search(&self.things, centre, radius, visit);
    }

    fn containers_near(&self, centre: Position, radius: f32, visit: impl FnMut(usize)) {
        search(&self.containers, centre, radius, visit);
    }
}

impl Index<Vec<Vehicle>> for Trees {
    fn index_vehicles(&mut self, fleet: &Vec<Vehicle>) {
        self.vehicles = tree_of(fleet.iter().map(|vehicle| vehicle.position));
    }

    fn vehicles_near(&self, _: &Vec<Vehicle>, centre: Position, radius: f32, visit: impl FnMut(usize)) {
        search(&self.vehicles, centre, radius, visit);
    }
}
