//! One struct a vehicle, plain loops, and R*-trees that are loaded anew when their contents move.

use glam::Vec2;
use rstar::{RTree, primitives::GeomWithData};
use swarmbench_engine::Phases;

use super::{
    Carts,
    factory::Thing,
    geometry::Position,
    rules::{self, Index, leases, look, points},
    vehicle::{Fleet, Vehicle},
};
use crate::scenario::Stepper;

/// The plain way to advance [`Carts`], on one thread.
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
        rules::upkeep(factory, vehicles, trees, phases);
        let (mut due, mut moved) = (Vec::new(), 0);
        phases.run("move", |_| {
            for (row, vehicle) in vehicles.iter_mut().enumerate() {
                if vehicle.timer.steps() > 0 {
                    vehicle.position = vehicle.position.after(vehicle.step, 1);
                    moved += 1;
                }
                vehicle.timer.count_down();
                if vehicle.timer.is_due() {
                    due.push(row);
                }
            }
        });
        phases.run("points", |_| due.iter().for_each(|&row| points::visit(factory, vehicles.at_mut(row))));
        phases.run("leases", |_| {
            due.iter().for_each(|&row| leases::apply(factory, vehicles.at(row)));
            due.iter().for_each(|&row| leases::wait_if_refused(factory, vehicles.at_mut(row)));
        });
        phases.run("index", |_| trees.index_vehicles(vehicles));
        phases.run("look", |_| {
            due.retain(|&row| vehicles[row].timer.is_due());
            let mut verdicts = Vec::new();
            for &row in &due {
                let mut verdict = look::plan(factory, vehicles, row);
                if verdict.asks {
                    look::probe(factory, vehicles, trees, row, &mut verdict);
                }
                verdicts.push(verdict);
            }
            for (&row, verdict) in due.iter().zip(&verdicts) {
                let Vehicle { timer, trip, log, .. } = &mut vehicles[row];
                verdict.carry_out(timer, trip, log);
            }
            factory.counts.end_tick(moved, verdicts.iter().filter(|verdict| verdict.asks).count() as u32);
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
        (0..).zip(positions).map(|(index, at)| GeomWithData::new(at.rough().into(), index)).collect(),
    )
}

fn search(tree: &Tree, centre: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
    tree.locate_within_distance(centre.into(), radius * radius).for_each(|found| visit(found.data as usize));
}

impl Index<Vec<Vehicle>> for Trees {
    fn index_vehicles(&mut self, fleet: &Vec<Vehicle>) {
        self.vehicles = tree_of(fleet.iter().map(|vehicle| vehicle.position));
    }

    fn index_things(&mut self, things: &[Thing]) {
        self.things = tree_of(things.iter().map(|thing| thing.position));
    }

    fn vehicles_near(&self, centre: Vec2, radius: f32, visit: impl FnMut(usize)) {
        search(&self.vehicles, centre, radius, visit);
    }

    fn things_near(&self, centre: Vec2, radius: f32, visit: impl FnMut(usize)) {
        search(&self.things, centre, radius, visit);
    }

    fn things_in_range(&self, centre: Vec2, radius: f32, visit: impl FnMut(usize)) {
        search(&self.things, centre, radius, visit);
    }

    fn containers_near(&self, centre: Vec2, radius: f32, visit: impl FnMut(usize)) {
        search(&self.containers, centre, radius, visit);
    }
}
