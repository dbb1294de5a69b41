//! Worlds at tick 0, and worlds that have settled.

use std::ops::Range;

use super::{
    Carts, Tuned,
    factory::{Counts, Factory, Lease, Post, Thing},
    geometry::Position,
    layout::{
        Layout,
        generate::{BLOCK_DISTRICTS, DISTRICT_VEHICLES, Districts},
    },
    parameters::{Parameters, Policy},
    routes::Routes,
    rules::points,
    vehicle::{Entry, Fleet, Passage, Trip, Vehicle},
};
use crate::scenario::{Progress, Stepper};

/// About two laps. Queries and moving vehicles are within 10% of their long-run values by then.
const SETTLING_TICKS: u32 = 12_000;

/// The last of those, which run under the policy asked for. The others run under the cheapest,
/// because traffic is much the same under all.
const OWN_POLICY_TICKS: u32 = 600;

impl Carts {
    /// The world at tick 0.
    pub(super) fn start(layout: Layout, parameters: Parameters) -> Self {
        let mut factory = Factory::new(Routes::new(layout), parameters);
        let (routes, mut on_lanes) = (&factory.routes, Vec::new());
        let mut vehicles = Vec::with_capacity(routes.layout.starts.len());
        for (id, start) in (0..).zip(&routes.layout.starts) {
            let (mut position, point) = (routes.position(start.point), start.point);
            let exit = factory.posts[point as usize].exits[start.colour as usize];
            if let Some((lane, along)) = exit.zip(start.along) {
                let heading = routes.way(&routes.lanes[lane as usize]).normalize();
                position.0 += Position::from_tiles(heading * along).0;
                on_lanes.push((lane, along, id));
            }
            let (kind, colour, cargo, gate) =
                (start.kind, start.colour, start.cargo, routes.is_junction[point as usize].into());
            let trip = Trip { id, point, gate, exit: u32::MAX, kind, colour, cargo, ..Trip::default() };
            vehicles.push(Vehicle { position, trip, ..Vehicle::default() });
        }
        // The foremost first, so that each finds its leader there.
        on_lanes.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        for (lane, along, id) in on_lanes {
            points::enter(&mut factory, &mut vehicles.at_mut(id as usize), lane, along);
        }
        Self { factory, vehicles }
    }

    /// The same world after [`SETTLING_TICKS`], with its counts at zero.
    pub(super) fn settle(self, progress: Progress) -> Self {
        let (own, switch) = (self.factory.parameters, SETTLING_TICKS - OWN_POLICY_TICKS);
        let cheapest = Parameters { policy: Policy::FollowLeader, period: own.every, ..own };
        let mut world = self.run(cheapest, 0..switch, progress).run(own, switch..SETTLING_TICKS, progress);
        world.factory.counts = Counts::NONE;
        world
    }

    fn run(mut self, parameters: Parameters, ticks: Range<u32>, progress: Progress) -> Self {
        self.factory.parameters = parameters;
        (0..self.vehicles.len()).for_each(|row| self.vehicles.at_mut(row).cut_short(parameters.period));
        let mut stepper = Tuned::load(self);
        for tick in ticks {
            stepper.tick(Default::default());
            if tick % 60 == 0 {
                progress(f64::from(tick) / f64::from(SETTLING_TICKS));
            }
        }
        stepper.into_world()
    }

    /// A generated world that has settled. Past one block, its districts are copies of that block's.
    /// Random numbers go by container and by lane, so the copies drift apart.
    pub(super) fn generate_settled(size: usize, parameters: Parameters, progress: Progress) -> Self {
        let districts = Districts::of(size);
        let sources = Districts { full: districts.full.min(BLOCK_DISTRICTS), ..districts };
        let generate = |size| Self::start(Layout::generate(size, parameters.seed), parameters);
        let block = generate(sources.full * DISTRICT_VEHICLES + sources.rest).settle(progress);
        if districts.full == sources.full {
            return block;
        }
        let mut world = generate(size);
        world.factory.now = block.factory.now;
        let mut things = vec![Vec::new(); sources.count()];
        block.factory.things.iter().for_each(|thing| things[sources.holding(thing.position)].push(*thing));
        for to in 0..districts.count() {
            let from =
                to.checked_sub(districts.full).map_or(to % BLOCK_DISTRICTS, |rest| sources.full + rest);
            let tile = Tile { block: &block, sources, districts, from, to };
            tile.write(&things[from], &mut world);
        }
        world
    }
}

/// District `from` of a settled block, as district `to` of a larger world.
struct Tile<'a> {
    block: &'a Carts,
    sources: Districts,
    districts: Districts,
    from: usize,
    to: usize,
}

impl Tile<'_> {
    fn write(&self, things: &[Thing], Carts { factory, vehicles }: &mut Carts) {
        let (source, way) =
            (&self.block.factory, self.districts.corner(self.to) - self.sources.corner(self.from));
        let moved = |position: Position| Position(position.0 + Position::from_tiles(way).0);
        let (first, new_first) =
            (self.sources.first_vehicle(self.from), self.districts.first_vehicle(self.to));
        let id = |id: u32| id - first as u32 + new_first as u32;
        let shift =
            |index: u32, all: usize| index + ((self.to - self.from) * (all / self.sources.count())) as u32;
        let (point, lane) =
            (|point| shift(point, source.posts.len()), |lane| shift(lane, source.latest.len()));
        let passage = |passage: Passage| Passage { vehicle: id(passage.vehicle), ..passage };

        self.each(&source.posts, &mut factory.posts, |Post { exits, lease }| Post {
            exits: exits.map(|exit| exit.map(lane)),
            lease: if lease.until > 0 { Lease { holder: id(lease.holder), ..lease } } else { lease },
        });
        self.each(&source.latest, &mut factory.latest, |latest| latest.map(passage));
        self.each(&source.stores, &mut factory.stores, |store| store);
        self.each(&source.signals, &mut factory.signals, |signal| signal);
        factory.things.extend(things.iter().map(|&thing| Thing { position: moved(thing.position), ..thing }));

        let originals = &self.block.vehicles[first..][..self.sources.vehicles_in(self.from)];
        for (vehicle, &original) in vehicles[new_first..].iter_mut().zip(originals) {
            *vehicle = Vehicle { position: moved(original.position), ..original };
            (vehicle.trip.id, vehicle.trip.point) = (id(original.trip.id), point(original.trip.point));
            vehicle.log.leader = original.log.leader.map(passage);
            for entry in vehicle.log.entries.iter_mut().filter(|entry| **entry != Entry::BLANK) {
                entry.lane = lane(entry.lane);
            }
        }
    }

    /// Copies this district's share of a list in which every district has as many items.
    fn each<T: Copy>(&self, source: &[T], target: &mut [T], change: impl Fn(T) -> T) {
        let share = source.len() / self.sources.count();
        let items = source[self.from * share..][..share].iter().zip(&mut target[self.to * share..]);
        items.for_each(|(&item, copy)| *copy = change(item));
    }
}
