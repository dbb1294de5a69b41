//! A picture of the factory: its roads and vehicles where there is room, and otherwise the traffic.

use glam::{DVec2, dvec2};
use swarmbench_engine::Grid;

use super::{
    layout::Role,
    thing::{Obstacle, Thing},
    vehicle::{Colour, Kind, State},
    world::Carts,
};
use crate::scenario::{self, Picture};

const GROUND: u8 = 0;
/// The first of three palette entries each, in the order of the route colours.
const LANES: u8 = 1;
const VEHICLES: u8 = 4;
const HALTED: u8 = 7;
const DEPOT: u8 = 8;
const TURRET: u8 = 9;
const TREE: u8 = 10;
const WALL: u8 = 11;
const STUCK: u8 = 12;
/// The first of [`SHADES`] shades of traffic, by the share of vehicles that stand.
const TRAFFIC: u8 = 13;
const SHADES: u8 = 9;

const NAMED: [scenario::Colour; TRAFFIC as usize] = [
    [247, 245, 240],
    [236, 140, 130],
    [125, 165, 235],
    [115, 195, 135],
    [190, 25, 25],
    [20, 70, 190],
    [10, 110, 50],
    [0, 0, 0],
    [225, 150, 0],
    [130, 60, 200],
    [130, 170, 0],
    [90, 90, 100],
    [255, 0, 255],
];

/// The colours of traffic that flows, and of traffic in which [`JAMMED_SHARE`] or more of the vehicles stand.
const FLOWING: [f64; 3] = [190.0, 220.0, 240.0];
const STANDING: [f64; 3] = [190.0, 60.0, 0.0];
const JAMMED_SHARE: f64 = 0.5;

/// The side of the squares in which traffic is counted, in tiles. Each holds some tens of vehicles.
const TRAFFIC_TILES: f64 = 96.0;

/// The ground around the outermost points.
const MARGIN_TILES: f64 = 6.0;

/// The fewest pixels to a tile at which roads are drawn, and at which vehicles need no close-up.
const LEAST_SCALE_FOR_ROADS: f64 = 0.25;
const LEAST_SCALE: f64 = 1.5;

/// The side of the close-up on a large world, as a share of the picture's, and its pixels to a tile.
const INSET_SHARE: f64 = 0.4;
const INSET_SCALE: f64 = 4.0;

/// The vehicles within one square.
#[derive(Clone, Copy, Default)]
struct Traffic {
    all: u32,
    halted: u32,
}

/// A picture, and the place in the world that it shows.
struct View {
    picture: Picture,
    corner: DVec2,
    /// Pixels to a tile.
    scale: f64,
}

pub(super) fn draw(world: &Carts, side: usize) -> Picture {
    let places = || world.factory.routes.layout.points.iter().map(|point| point.position.tiles());
    let corner = places().reduce(DVec2::min).unwrap_or_default() - MARGIN_TILES;
    let extent = places().fold(corner, DVec2::max) + MARGIN_TILES - corner;
    let scale = side as f64 / extent.max_element();
    let mut view = View::new(extent * scale, corner, scale);
    view.explain();
    if scale >= LEAST_SCALE_FOR_ROADS {
        view.draw_all(world);
    } else {
        view.draw_traffic(world);
    }
    if scale >= LEAST_SCALE {
        return view.picture;
    }
    let mut inset = View::new(extent * scale * INSET_SHARE, corner, INSET_SCALE);
    inset.draw_all(world);
    let whole = &mut view.picture.pixels;
    let part = &inset.picture.pixels;
    if whole.width() > part.width() && whole.height() > part.height() {
        for y in 0..part.height() {
            whole.row_mut(y)[..part.width()].copy_from_slice(part.row(y));
            whole.row_mut(y)[part.width()] = WALL;
        }
        whole.row_mut(part.height())[..=part.width()].fill(WALL);
    }
    view.picture
}

impl View {
    fn new(pixels: DVec2, corner: DVec2, scale: f64) -> Self {
        let shade = |index: u8| {
            let halted = f64::from(index) / f64::from(SHADES - 1);
            std::array::from_fn(|channel| {
                (FLOWING[channel] + (STANDING[channel] - FLOWING[channel]) * halted) as u8
            })
        };
        let palette = NAMED.into_iter().chain((0..SHADES).map(shade)).collect();
        Self {
            picture: Picture::new(pixels.x.round() as usize, pixels.y.round() as usize, palette),
            corner,
            scale,
        }
    }

    fn explain(&mut self) {
        let picture = &mut self.picture;
        picture.set_scale(self.scale, "tiles");
        picture.explain(LANES..LANES + 3, "routes");
        picture.explain(VEHICLES..VEHICLES + 3, "vehicles (trucks are square)");
        let single = [
            (HALTED, "halted"),
            (STUCK, "stuck"),
            (DEPOT, "depot"),
            (TURRET, "turret"),
            (TREE, "tree"),
            (WALL, "wall"),
        ];
        single.into_iter().for_each(|(colour, meaning)| picture.explain([colour], meaning));
    }

    fn pixel(&self, tiles: DVec2) -> DVec2 {
        (tiles - self.corner) * self.scale
    }

    fn size(&self) -> DVec2 {
        dvec2(self.picture.pixels.width() as f64, self.picture.pixels.height() as f64)
    }

    fn draw_all(&mut self, Carts { factory, vehicles }: &Carts) {
        let routes = &factory.routes;
        for (colour, aside) in Colour::ALL.into_iter().zip([0.0, 1.0, -1.0]) {
            for lane in factory.point_states.iter().filter_map(|state| state.exits[colour as usize]) {
                let lane = &routes.lanes[lane as usize];
                self.line(routes.position(lane.from).tiles(), routes.way(lane), aside, LANES + colour as u8);
            }
        }
        for container in &routes.layout.containers {
            let colour = if container.role == Role::Depot { DEPOT } else { TURRET };
            self.spot(container.position.tiles(), 1.7, false, colour);
            self.spot(container.position.tiles(), 1.2, false, GROUND);
        }
        for thing in &factory.things {
            let is_tree = thing.obstacle == Obstacle::Tree;
            self.spot(thing.position.tiles(), 2.0 * Thing::BODY, is_tree, if is_tree { TREE } else { WALL });
        }
        for vehicle in vehicles {
            let centre = vehicle.position.tiles();
            let trip = vehicle.trip;
            let is_stuck = !matches!(trip.state, State::Driving | State::Visiting);
            let colour = if is_stuck { STUCK } else { VEHICLES + trip.colour as u8 };
            self.spot(centre, trip.kind.body(), trip.kind != Kind::Truck, colour);
            if vehicle.timer.steps() == 0 {
                self.spot(centre, 0.3, false, HALTED);
            }
        }
    }

    /// Shades each square that holds vehicles by how many of them stand.
    fn draw_traffic(&mut self, world: &Carts) {
        self.picture.explain(TRAFFIC..TRAFFIC + SHADES, "traffic, from flowing to half halted");
        let side = (TRAFFIC_TILES * self.scale).ceil();
        let squares = (self.size() / side).ceil();
        let mut traffic = Grid::filled(squares.x as usize, squares.y as usize, Traffic::default());
        for vehicle in &world.vehicles {
            let square = (self.pixel(vehicle.position.tiles()) / side).min(squares - 1.0);
            let counts = &mut traffic[(square.x as usize, square.y as usize)];
            counts.all += 1;
            counts.halted += u32::from(vehicle.timer.steps() == 0);
        }
        for (index, counts) in traffic.cells().iter().enumerate().filter(|(_, counts)| counts.all > 0) {
            let corner = dvec2((index % traffic.width()) as f64, (index / traffic.width()) as f64) * side;
            let jam = (f64::from(counts.halted) / f64::from(counts.all) / JAMMED_SHARE).min(1.0);
            let shade = (jam * f64::from(SHADES - 1)).round() as u8;
            self.picture.fill(corner.into(), (corner + side).into(), TRAFFIC + shade);
        }
    }

    /// A line, `aside` of its own widths to the right, so that colours on one lane lie side by side.
    fn line(&mut self, start: DVec2, way: DVec2, aside: f64, colour: u8) {
        let width = (self.scale / 4.0).round().max(1.0);
        let heading = way.normalize();
        let start = self.pixel(start) + heading.perp() * aside * width - (width - 1.0) / 2.0;
        let end = start + way * self.scale;
        if start.min(end).cmplt(self.size()).all() {
            let dots = (0..=start.distance(end) as usize).map(|dot| start + heading * dot as f64);
            dots.for_each(|dot| self.picture.fill(dot.into(), (dot + width).into(), colour));
        }
    }

    /// Draws a disc or a square.
    fn spot(&mut self, centre: DVec2, radius: f32, is_round: bool, colour: u8) {
        let centre = self.pixel(centre);
        let radius = f64::from(radius) * self.scale;
        if (centre - radius).cmplt(self.size()).all() {
            let rows = (2.0 * radius).round().max(1.0);
            for row in 0..rows as usize {
                let y = row as f64 + 0.5 - rows / 2.0;
                let half = if is_round { (radius * radius - y * y).max(0.0).sqrt() } else { radius };
                self.picture.fill(
                    [centre.x - half + 0.5, centre.y + y],
                    [centre.x + half + 0.5, centre.y + y],
                    colour,
                );
            }
        }
    }
}
