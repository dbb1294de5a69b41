//! A factory of any size, as a square of districts.
//!
//! ```text
//! NW ── DEPOT ──────── FORK ───────── NE        red:   the ring through GUN
//! │              G1 ─── X1 ─── G2     │         blue:  the ring through OUTPOST
//! │              │      │      │      │         green: the engineers' loop
//! │        STORE │     GUN     │   OUTPOST
//! │              G4 ─── X2 ─── G3     │         All run clockwise.
//! SW ───────────────── MERGE ──────── SE
//! ```
//!
//! It cannot gridlock. That would take a cycle of lanes that are all full, and every cycle here is
//! longer than a queue of all the vehicles that can enter it. Depots always make and turrets always
//! fire, so no stop holds a vehicle for ever, and any tree is in range of every engineer.

use glam::{DVec2, dvec2};
use swarmbench_engine::Random;

use super::{Container, Layout, Link, Load, Point, Redirect, Role, SignalTest, Start, Wait};
use crate::carts::{
    geometry::Position,
    vehicle::{Colour, Kind},
};

/// The vehicles of a full district: enough for lanes several times as long as a junction.
pub(in crate::carts) const DISTRICT_VEHICLES: usize = 48;

/// Full districts repeat after so many, so that a large world can be tiled from a settled block.
pub(in crate::carts) const BLOCK_DISTRICTS: usize = 256;

const ROUTE_TILES_PER_VEHICLE: f64 = 8.0;

/// The size of a district's plot, in tiles. The plot's margins keep drones from serving a neighbour's
/// containers.
const PLOT: DVec2 = dvec2(116.0, 58.0);

/// The tiles at the start and at the end of a lane on which no vehicle starts, so that none starts past
/// a gate.
const START_MARGIN: f64 = 2.0;
const END_MARGIN: f64 = 3.0;

/// The outpost calls for blue vehicles while it lacks at least this much.
const CALLING_DEMAND: i64 = 200;

const NW: u32 = 0;
const DEPOT: u32 = 1;
const FORK: u32 = 2;
const X1: u32 = 3;
const GUN: u32 = 4;
const X2: u32 = 5;
const MERGE: u32 = 6;
const SW: u32 = 7;
const NE: u32 = 8;
const OUTPOST: u32 = 9;
const SE: u32 = 10;
const G1: u32 = 11;
const G2: u32 = 12;
const G3: u32 = 13;
const G4: u32 = 14;
const STORE: u32 = 15;

const RED_LOOP: &[u32] = &[NW, DEPOT, FORK, X1, GUN, X2, MERGE, SW, NW];
const BLUE_LOOP: &[u32] = &[FORK, NE, OUTPOST, SE, MERGE, SW, NW, DEPOT, FORK];
const GREEN_LOOP: &[u32] = &[G1, X1, G2, G3, X2, G4, G1];

/// How a number of vehicles is dealt out to districts.
#[derive(Clone, Copy, Debug)]
pub(in crate::carts) struct Districts {
    /// The number of districts with [`DISTRICT_VEHICLES`], which come first.
    pub(in crate::carts) full: usize,
    /// The vehicles left over. Two districts share them, if one would be left without an engineer.
    pub(in crate::carts) rest: usize,
}

impl Districts {
    pub(in crate::carts) fn of(vehicles: usize) -> Self {
        let has_rest = !vehicles.is_multiple_of(DISTRICT_VEHICLES);
        let full = (vehicles / DISTRICT_VEHICLES).saturating_sub(has_rest.into());
        Self { full, rest: vehicles - full * DISTRICT_VEHICLES }
    }

    pub(in crate::carts) fn count(self) -> usize {
        self.full + self.rest.div_ceil(DISTRICT_VEHICLES)
    }

    pub(in crate::carts) fn vehicles_in(self, district: usize) -> usize {
        match district.checked_sub(self.full) {
            None => DISTRICT_VEHICLES,
            Some(index) => (self.rest + index) / (self.count() - self.full),
        }
    }

    /// The id of a district's first vehicle.
    pub(in crate::carts) fn first_vehicle(self, district: usize) -> usize {
        let full = district.min(self.full);
        full * DISTRICT_VEHICLES + (full..district).map(|rest| self.vehicles_in(rest)).sum::<usize>()
    }

    /// The number that decides a district's shape. It is the same for a district and its copies.
    fn pattern(self, district: usize) -> usize {
        district.checked_sub(self.full).map_or(district % BLOCK_DISTRICTS, |index| BLOCK_DISTRICTS + index)
    }

    /// The corner of a district's plot.
    pub(in crate::carts) fn corner(self, district: usize) -> DVec2 {
        dvec2((district % self.columns()) as f64, (district / self.columns()) as f64) * PLOT
    }

    /// The district in whose plot `position` lies.
    pub(in crate::carts) fn holding(self, position: Position) -> usize {
        let plot = position.tiles() / PLOT;
        plot.y as usize * self.columns() + plot.x as usize
    }

    fn columns(self) -> usize {
        (self.count() as f64 * PLOT.y / PLOT.x).sqrt().ceil().max(1.0) as usize
    }
}

impl Layout {
    /// A factory with so many vehicles, and eight tiles of route for each in a full district.
    pub(in crate::carts) fn generate(vehicles: usize, seed: u64) -> Self {
        let districts = Districts::of(vehicles);
        let mut layout = Self::default();
        for district in 0..districts.count() {
            let mut random = Random::new(seed, districts.pattern(district) as u64, u64::MAX);
            let vehicles = districts.vehicles_in(district);
            let places = district_points(vehicles, &mut random);
            let first = layout.points.len() as u32;
            layout.add_points(places.map(|place| districts.corner(district) + place), &mut random);
            for (colour, route) in Colour::ALL.into_iter().zip([RED_LOOP, BLUE_LOOP, GREEN_LOOP]) {
                let link = |pair: &[u32]| Link { from: first + pair[0], colour, to: first + pair[1] };
                layout.links.extend(route.windows(2).map(link));
            }
            let engineers = if vehicles > 1 { vehicles.div_ceil(8) } else { 0 };
            let haulers = [(Colour::Red, RED_LOOP), (Colour::Blue, &BLUE_LOOP[..5])];
            layout.add_vehicles(first, &haulers, vehicles - engineers, &mut random);
            layout.add_vehicles(first, &[(Colour::Green, GREEN_LOOP)], engineers, &mut random);
        }
        layout
    }

    fn add_points(&mut self, places: [DVec2; 16], random: &mut Random) {
        let demand = self.signals.len() as u32;
        let first_rule = self.redirects.len() as u32;
        self.signals.push(0);
        let called = Some(SignalTest { signal: demand, range: CALLING_DEMAND..=i64::MAX });
        self.redirects.push(Redirect { cargo: Some(Load::NotEmpty), signal: called, colour: Colour::Blue });
        self.redirects.push(Redirect { cargo: None, signal: None, colour: Colour::Red });
        for (index, position) in (0..).zip(places.map(Position::from_tiles)) {
            let wait = match index {
                DEPOT => Some(Wait::Full),
                GUN => Some(Wait::Empty),
                OUTPOST => Some(Wait::Inactivity),
                _ => None,
            };
            let depot =
                Container { position, role: Role::Depot, capacity: 0, stock: 0, rate: 0, signal: None };
            let turret = Container { role: Role::Turret, ..depot };
            // The depot and the gun outpace the traffic, so that a stop is seldom what holds it up.
            let container = match index {
                DEPOT => Some(Container { capacity: 600, rate: 20, ..depot }),
                GUN => Some(Container { capacity: 300, rate: 20, ..turret }),
                OUTPOST => Some(Container { capacity: 400, rate: 4, signal: Some(demand), ..turret }),
                STORE => Some(Container { capacity: 100, rate: 1, ..depot }),
                _ => None,
            };
            let container = container.map(|container| {
                let stock = random.below(container.capacity.into()) as u32;
                self.containers.push(Container { stock, ..container });
                self.containers.len() as u32 - 1
            });
            let redirects = if index == FORK { first_rule..first_rule + 2 } else { 0..0 };
            self.points.push(Point { position, wait, container, redirects });
        }
    }

    /// Spreads `count` vehicles evenly over the lanes of `routes`.
    fn add_vehicles(&mut self, first: u32, routes: &[(Colour, &[u32])], count: usize, random: &mut Random) {
        let place = |point: u32| self.points[(first + point) as usize].position.tiles();
        let room = |pair: &[u32]| place(pair[0]).distance(place(pair[1])) - START_MARGIN - END_MARGIN;
        let lanes =
            || routes.iter().flat_map(|&(colour, route)| route.windows(2).map(move |pair| (colour, pair)));
        let spacing = lanes().map(|(_, pair)| room(pair)).sum::<f64>() / count as f64;
        let mut next = spacing * (0.1 + 0.8 * random.unit());
        let mut placed = 0;
        let first_truck = 1 + random.below(2);
        for (colour, pair) in lanes() {
            while placed < count as u64 && next < room(pair) {
                let kind = match colour {
                    Colour::Green => Kind::Engineer,
                    _ if placed % 7 == first_truck => Kind::Truck,
                    _ => Kind::Cart,
                };
                let cargo = if [DEPOT, FORK, X1, NE].contains(&pair[0]) { kind.capacity() } else { 0 };
                let along = Some(START_MARGIN + next);
                self.starts.push(Start { kind, colour, cargo, point: first + pair[0], along });
                next += spacing;
                placed += 1;
            }
            next -= room(pair);
        }
    }
}

/// Where a district's points lie in its plot, in whole tiles.
fn district_points(vehicles: usize, random: &mut Random) -> [DVec2; 16] {
    let mut between = |low: u64, high: u64| (low + random.below(high - low + 1)) as f64;
    let height = between(36, 44);
    let east = between(16, 22);
    let west = between(8, 12);
    let top = between(8, 10);
    let bottom = height - between(8, 10);
    let green_east = east - 6.0;
    let other_tiles = 3.0 * height + 2.0 * east + 2.0 * (west + green_east + bottom - top);
    let width = ((ROUTE_TILES_PER_VEHICLE * vehicles as f64 - other_tiles) / 2.0).max(west + 12.0);
    let depot = (width * between(4, 6) / 10.0).round();
    let places = [
        (0.0, 0.0),
        (depot, 0.0),
        (width, 0.0),
        (width, top),
        (width, bottom - 6.0),
        (width, bottom),
        (width, height),
        (0.0, height),
        (width + east, 0.0),
        (width + east, bottom),
        (width + east, height),
        (width - west, top),
        (width + green_east, top),
        (width + green_east, bottom),
        (width - west, bottom),
        (width - west - 4.0, height / 2.0),
    ];
    let half = dvec2(width + east, height) / 2.0;
    let turn = dvec2(between(0, 1), between(0, 1)) * 2.0 - 1.0;
    places.map(|place| (PLOT / 2.0 + (DVec2::from(place) - half) * turn).floor())
}
