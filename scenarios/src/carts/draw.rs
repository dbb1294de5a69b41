//! A picture of the factory: every vehicle where there is room, and otherwise the traffic.

use glam::{DVec2, dvec2};

use super::{
    Carts,
    factory::Thing,
    layout::{Obstacle, Role},
    vehicle::{Colour, Kind, State},
};
use crate::scenario::{self, Picture};

const GROUND: u8 = 0;
/// Three of each, in the order of the colours.
const LANES: u8 = 1;
const VEHICLES: u8 = 4;
const HALTED: u8 = 7;
const DEPOT: u8 = 8;
const TURRET: u8 = 9;
const TREE: u8 = 10;
const WALL: u8 = 11;
const STUCK: u8 = 12;
/// Then [`SHADES`] brightnesses for each of as many shares of halted vehicles.
const TRAFFIC: u8 = 13;
const SHADES: u8 = 6;

const NAMED: [scenario::Colour; TRAFFIC as usize] = [
    [18, 20, 26],
    [120, 48, 48],
    [44, 76, 140],
    [40, 104, 60],
    [255, 96, 86],
    [96, 164, 255],
    [92, 220, 130],
    [255, 255, 255],
    [250, 200, 70],
    [200, 130, 255],
    [190, 240, 60],
    [160, 160, 170],
    [255, 0, 255],
];

/// The colours of traffic that flows, and of traffic that stands.
const FLOWING: [f64; 3] = [70.0, 170.0, 235.0];
const STANDING: [f64; 3] = [255.0, 120.0, 50.0];

/// The ground around the outermost points.
const MARGIN_TILES: f64 = 6.0;

/// With fewer pixels to a tile than this, vehicles run together.
const LEAST_SCALE: f64 = 1.0;

/// The side of the close-up on a large world, as a share of the picture's, and its pixels to a tile.
const INSET_SHARE: f64 = 0.45;
const INSET_SCALE: f64 = 2.0;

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
    if scale >= LEAST_SCALE {
        view.draw_all(world);
        return view.picture;
    }
    view.draw_traffic(world);
    let mut inset = View::new(extent * scale * INSET_SHARE, corner, INSET_SCALE);
    inset.draw_all(world);
    let (whole, part) = (&mut view.picture.pixels, &inset.picture.pixels);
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
            let (halted, light) =
                (f64::from(index / SHADES) / f64::from(SHADES - 1), f64::from(index % SHADES + 1));
            std::array::from_fn(|channel| {
                let (full, dark) = (
                    FLOWING[channel] + (STANDING[channel] - FLOWING[channel]) * halted,
                    f64::from(NAMED[GROUND as usize][channel]),
                );
                (dark + (full - dark) * light / f64::from(SHADES)) as u8
            })
        };
        let palette = NAMED.into_iter().chain((0..SHADES * SHADES).map(shade)).collect();
        Self {
            picture: Picture::new(pixels.x.round() as usize, pixels.y.round() as usize, palette),
            corner,
            scale,
        }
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
            for lane in factory.posts.iter().filter_map(|post| post.exits[colour as usize]) {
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
            let (centre, trip) = (vehicle.position.tiles(), vehicle.trip);
            let is_stuck = !matches!(trip.state, State::Driving | State::Visiting);
            let colour = if is_stuck { STUCK } else { VEHICLES + trip.colour as u8 };
            self.spot(centre, trip.kind.body(), trip.kind != Kind::Truck, colour);
            if vehicle.timer.steps() == 0 {
                self.spot(centre, 0.3, false, HALTED);
            }
        }
    }

    /// Brightness shows how many vehicles a pixel holds, and hue how many of them stand.
    fn draw_traffic(&mut self, world: &Carts) {
        let (width, height) = (self.picture.pixels.width(), self.picture.pixels.height());
        let mut counts = vec![(0_u32, 0_u32); width * height];
        for vehicle in &world.vehicles {
            let pixel = self.pixel(vehicle.position.tiles()).min(self.size() - 1.0);
            let (all, halted) = &mut counts[pixel.y as usize * width + pixel.x as usize];
            (*all, *halted) = (*all + 1, *halted + u32::from(vehicle.timer.steps() == 0));
        }
        let mean = world.vehicles.len() as f64 / counts.iter().filter(|count| count.0 > 0).count() as f64;
        for (y, counts) in counts.chunks(width).enumerate() {
            for (pixel, &(all, halted)) in
                self.picture.pixels.row_mut(y).iter_mut().zip(counts).filter(|(_, count)| count.0 > 0)
            {
                let light = ((f64::from(all) / mean * f64::from(SHADES) * 0.6) as u8).min(SHADES - 1);
                let hue = (f64::from(halted) / f64::from(all) * f64::from(SHADES - 1)).round() as u8;
                *pixel = TRAFFIC + hue * SHADES + light;
            }
        }
    }

    /// A line, `aside` of its own widths to the right, so that colours on one lane lie side by side.
    fn line(&mut self, start: DVec2, way: DVec2, aside: f64, colour: u8) {
        let (width, heading) = ((self.scale / 4.0).round().max(1.0), way.normalize());
        let start = self.pixel(start) + heading.perp() * aside * width - (width - 1.0) / 2.0;
        let end = start + way * self.scale;
        if start.min(end).cmplt(self.size()).all() {
            let dots = (0..=start.distance(end) as usize).map(|dot| start + heading * dot as f64);
            dots.for_each(|dot| self.picture.fill(dot.into(), (dot + width).into(), colour));
        }
    }

    /// A disc or a square.
    fn spot(&mut self, centre: DVec2, radius: f32, is_round: bool, colour: u8) {
        let (centre, radius) = (self.pixel(centre), f64::from(radius) * self.scale);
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
