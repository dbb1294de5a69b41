//! Makes a world whose traffic is steady: a small one by ticking it, a large one by tiling a block.

use std::ops::Range;

use super::{
    factory::{Counters, Lease, PointState},
    generate::generate,
    geometry::Position,
    layout::{
        Layout,
        generate::{BLOCK_DISTRICTS, DISTRICT_VEHICLES, Districts},
    },
    parameters::{Parameters, Policy},
    thing::Thing,
    tuned::Tuned,
    vehicle::{Entry, Passage, Vehicle},
    world::Carts,
};
use crate::scenario::{Progress, Stepper};

/// The ticks of settling: about two laps. Queries and moving vehicles are within 10% of their long-run
/// values by then.
const SETTLING_TICKS: u32 = 12_000;

/// The last ticks of settling, which run under the policy asked for. The others run under the cheapest
/// policy, because traffic is much the same under all.
const OWN_POLICY_TICKS: u32 = 600;

/// `world` after [`SETTLING_TICKS`], with its counters at zero.
pub(super) fn settled(world: Carts, progress: Progress) -> Carts {
    let own = world.factory.parameters;
    let switch = SETTLING_TICKS - OWN_POLICY_TICKS;
    let cheapest = Parameters { policy: Policy::FollowLeader, period: own.every, ..own };
    let world = run(world, cheapest, 0..switch, progress);
    let mut world = run(world, own, switch..SETTLING_TICKS, progress);
    world.factory.counters = Counters::NONE;
    world
}

fn run(mut world: Carts, parameters: Parameters, ticks: Range<u32>, progress: Progress) -> Carts {
    world.factory.parameters = parameters;
    world.vehicles.iter_mut().for_each(|vehicle| vehicle.cut_short(parameters.period));
    let mut stepper = Tuned::load(world);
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
pub(super) fn generated(size: usize, parameters: Parameters, progress: Progress) -> Carts {
    let districts = Districts::of(size);
    let sources = Districts { full: districts.full.min(BLOCK_DISTRICTS), ..districts };
    let new_world = |size| generate(Layout::generate(size, parameters.seed), parameters);
    let block = settled(new_world(sources.full * DISTRICT_VEHICLES + sources.rest), progress);
    if districts.full == sources.full {
        return block;
    }
    let mut world = new_world(size);
    world.factory.now = block.factory.now;
    let mut things = vec![Vec::new(); sources.count()];
    block.factory.things.iter().for_each(|thing| things[sources.holding(thing.position)].push(*thing));
    for to in 0..districts.count() {
        let from = to.checked_sub(districts.full).map_or(to % BLOCK_DISTRICTS, |rest| sources.full + rest);
        let copy = DistrictCopy { block: &block, sources, districts, from, to };
        copy.write(&things[from], &mut world);
    }
    world
}

/// District `from` of a settled block, as district `to` of a larger world.
struct DistrictCopy<'a> {
    block: &'a Carts,
    sources: Districts,
    districts: Districts,
    from: usize,
    to: usize,
}

impl DistrictCopy<'_> {
    fn write(&self, things: &[Thing], Carts { factory, vehicles }: &mut Carts) {
        let source = &self.block.factory;
        let way = self.districts.corner(self.to) - self.sources.corner(self.from);
        let moved = |position: Position| Position(position.0 + Position::from_tiles(way).0);
        let first = self.sources.first_vehicle(self.from);
        let new_first = self.districts.first_vehicle(self.to);
        let id = |id: u32| id - first as u32 + new_first as u32;
        let shift =
            |index: u32, all: usize| index + ((self.to - self.from) * (all / self.sources.count())) as u32;
        let point = |point| shift(point, source.point_states.len());
        let lane = |lane| shift(lane, source.last_entered.len());
        let passage = |passage: Passage| Passage { vehicle: id(passage.vehicle), ..passage };

        self.each(&source.point_states, &mut factory.point_states, |PointState { exits, lease }| {
            PointState {
                exits: exits.map(|exit| exit.map(lane)),
                lease: if lease.until > 0 { Lease { holder: id(lease.holder), ..lease } } else { lease },
            }
        });
        self.each(&source.last_entered, &mut factory.last_entered, |last_entered| last_entered.map(passage));
        self.each(&source.container_states, &mut factory.container_states, |store| store);
        self.each(&source.signals, &mut factory.signals, |signal| signal);
        factory.things.extend(things.iter().map(|&thing| Thing { position: moved(thing.position), ..thing }));

        let originals = &self.block.vehicles[first..][..self.sources.vehicles_in(self.from)];
        for (vehicle, &original) in vehicles[new_first..].iter_mut().zip(originals) {
            *vehicle = Vehicle { position: moved(original.position), ..original };
            vehicle.trip.id = id(original.trip.id);
            vehicle.trip.point = point(original.trip.point);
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
