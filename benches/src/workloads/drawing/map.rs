//! A map with some paths: walls are dark, and heavier ground is browner.

use glam::IVec2;
use swarmbench_kernels::path::{Map, Path, Query};
use swarmbench_scenarios::scenario::{Colour, Picture};

use super::{BLUE, Blocks, INK, PAPER, RED, dot, line, ramp};

const HEAVY: Colour = [176, 140, 84];
const PATH_COLOURS: [Colour; 4] = [BLUE, [0, 158, 115], [170, 68, 200], [230, 140, 0]];

/// The ground has so many shades by its weight, each with so many by the share of walls in a block.
const WEIGHT_SHADES: u8 = 4;
const WALL_SHADES: u8 = 4;

const NO_PATH: u8 = WEIGHT_SHADES * WALL_SHADES;
const FIRST_PATH: u8 = NO_PATH + 1;

/// More paths than these hide the map.
const MOST_PATHS: usize = 12;

pub(in crate::workloads) struct MapPicture {
    pub(in crate::workloads) picture: Picture,
    blocks: Blocks,
}

/// The tiles of one block.
#[derive(Clone, Copy, Default)]
struct Sums {
    tiles: u32,
    open: u32,
    weight: u64,
}

impl MapPicture {
    pub(in crate::workloads) fn new(map: &Map, side: usize) -> Self {
        let blocks = Blocks::new(map.size().x as usize, map.size().y as usize, side);
        let mut sums = vec![Sums::default(); blocks.count()];
        let mut lightest = u8::MAX;
        let mut heaviest = 0;
        map.tiles().for_each(|tile| {
            let weight = map.terrain_at(tile);
            let sums = &mut sums[blocks.index(tile.x as usize, tile.y as usize)];
            sums.tiles += 1;
            if weight > 0 {
                sums.open += 1;
                sums.weight += u64::from(weight);
                lightest = lightest.min(weight);
                heaviest = heaviest.max(weight);
            }
        });

        let shade = |share: f64, shades: u8| (share * f64::from(shades - 1)).round() as u8;
        let colour = |sums: &Sums| {
            let excess = sums.weight as f64 / f64::from(sums.open.max(1)) - f64::from(lightest);
            let heaviness = excess.max(0.0) / f64::from(heaviest.saturating_sub(lightest).max(1));
            let openness = f64::from(sums.open) / f64::from(sums.tiles.max(1));
            // The root keeps a weight of 2 apart from plain ground, beside much heavier tiles.
            shade(heaviness.sqrt(), WEIGHT_SHADES) * WALL_SHADES + shade(openness, WALL_SHADES)
        };
        let ground = ramp(PAPER, HEAVY, WEIGHT_SHADES).flat_map(|ground| ramp(INK, ground, WALL_SHADES));
        let mut picture = blocks.blank(ground.chain([RED]).chain(PATH_COLOURS).collect());
        blocks.paint(&mut picture, 0, sums.iter().map(colour));
        Self { picture, blocks }
    }

    /// Adds a few of `count` queries, spread evenly. One that has no path shows as two red ends.
    pub(in crate::workloads) fn add_paths<'a>(
        &mut self,
        count: usize,
        answer: impl Fn(usize) -> (Query, Path<'a>),
    ) {
        let scale = self.blocks.pixels as f64 / self.blocks.cells as f64;
        let centre = |tile: IVec2| (tile.as_dvec2() + 0.5) * scale;
        let width = (scale / 6.0).round().max(2.0);
        let shown = count.min(MOST_PATHS);
        for number in 0..shown {
            let (query, path) = answer((2 * number + 1) * count / (2 * shown));
            let colour = if path.cost().is_finite() {
                FIRST_PATH + (number % PATH_COLOURS.len()) as u8
            } else {
                NO_PATH
            };
            let points: Vec<_> = path.turning_points(query.start).map(centre).collect();
            points.array_windows().for_each(|&ends| line(&mut self.picture, ends, width, colour));
            for end in [query.start, query.goal] {
                dot(&mut self.picture, centre(end), 2.0 * width + 4.0, colour);
            }
        }
    }
}
