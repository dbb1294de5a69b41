//! One tile layer of a Tiled `.tmx` map as a level.
//!
//! The `tiled` crate decodes the tiles. It is handed one block of them at a time, and never the file:
//! it would open tilesets and templates, unpack every layer without a limit, and index past short data.

mod area;
mod block;
mod outline;

use glam::{I64Vec2, IVec2};
use swarmbench_kernels::path::Map;

use self::{
    area::Area,
    outline::{Layer, Outline},
};
use super::{WallNumbers, Walls};
use crate::{ParseError, parse_error::quoted};

/// The names that a message lists.
const MOST_NAMES: usize = 40;

/// A layer of a Tiled map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TiledLevel {
    /// The grid.
    pub map: Map,
    /// Where the grid's top-left tile is in the editor. Only on an infinite map is it not (0, 0).
    pub origin: IVec2,
}

/// Reads the tile layer named `layer`, or the only one. Its tiles are the walls, unless `walls` names
/// some by their numbers in the file.
pub fn parse_tmx(text: &str, layer: Option<&str>, walls: Option<&Walls>) -> Result<TiledLevel, ParseError> {
    let walls = walls.map(Walls::of_numbers).transpose().map_err(|cause| ParseError::new(1, cause))?;
    let walls = walls.unwrap_or_else(|| WallNumbers::all_but(0.0));
    let outline = Outline::read(text)?;
    let layer = choose(&outline, layer).map_err(|cause| ParseError::new(1, cause))?;
    let area = if outline.is_infinite { painted_area(text, &outline)? } else { declared_area(text, layer)? };

    let size = area.size();
    let mut open = vec![!walls.contains(0.0); size.element_product() as usize];
    for_each_tile(text, layer, |tile, number| {
        let tile = tile - area.least;
        open[(tile.y * size.x + tile.x) as usize] = !walls.contains(number.into());
    })?;
    let map = Map::grid(size.x as usize, size.y as usize, &open).map_err(|error| layer.fault(text, error))?;
    Ok(TiledLevel { map, origin: area.least.as_ivec2() })
}

/// The layer that has the name `wanted`, with or without those of its groups.
fn choose<'a>(outline: &'a Outline, wanted: Option<&str>) -> Result<&'a Layer, String> {
    let layers = &outline.layers;
    let names = || {
        let listed: Vec<_> = layers.iter().take(MOST_NAMES).map(|layer| quoted(&layer.path)).collect();
        listed.join(", ") + if layers.len() > MOST_NAMES { " and more" } else { "" }
    };
    let wanted = match (&layers[..], wanted) {
        ([], _) => return Err("the map has no tile layer; objects and images are not read".to_owned()),
        ([only], None) => return Ok(only),
        (_, None) => {
            let count = layers.len();
            return Err(format!("it has {count} tile layers, so --layer must name the walls: {}", names()));
        }
        (_, Some(wanted)) => wanted,
    };
    let loose = |name: &str| name.trim().to_lowercase();
    let tests: [&dyn Fn(&Layer) -> bool; 3] =
        [&|layer| layer.path == wanted, &|layer| layer.name == wanted, &|layer| {
            loose(&layer.path) == loose(wanted) || loose(&layer.name) == loose(wanted)
        }];
    for test in tests {
        match Vec::from_iter(layers.iter().filter(|layer| test(layer)))[..] {
            [] => {}
            [layer] => return Ok(layer),
            _ => {
                return Err(format!(
                    "several tile layers are called {}: they are {}",
                    quoted(wanted),
                    names()
                ));
            }
        }
    }
    Err(format!("it has no tile layer {}: its tile layers are {}", quoted(wanted), names()))
}

/// The box around the blocks of `layer`, which is held to the limits before any block is decoded.
fn declared_area(text: &str, layer: &Layer) -> Result<Area, ParseError> {
    let area = layer.blocks.iter().map(|block| block.area).reduce(Area::union);
    let area = area.ok_or_else(|| layer.fault(text, "it has no data"))?;
    check_size(area).map_err(|cause| layer.fault(text, cause))?;
    let tiles: i64 = layer.blocks.iter().map(|block| block.area.size().element_product()).sum();
    if tiles > area.size().element_product() {
        return Err(layer.fault(text, "its chunks overlap"));
    }
    Ok(area)
}

/// The box around the tiles of all layers, which is all that an infinite map has for a size.
fn painted_area(text: &str, outline: &Outline) -> Result<Area, ParseError> {
    let layers = || outline.layers.iter().filter(|layer| !layer.blocks.is_empty());
    layers().try_for_each(|layer| declared_area(text, layer).map(drop))?;
    let mut painted: Option<Area> = None;
    for layer in layers() {
        for_each_tile(text, layer, |tile, _| {
            let own = Area { least: tile, end: tile + 1 };
            painted = Some(painted.map_or(own, |area| area.union(own)));
        })?;
    }
    let painted = painted.ok_or_else(|| ParseError::new(1, "the map is infinite, and has no tile"))?;
    check_size(painted).map_err(|cause| ParseError::new(1, cause))?;
    Ok(painted)
}

fn check_size(area: Area) -> Result<(), String> {
    let I64Vec2 { x, y } = area.size();
    let side = |tiles| usize::try_from(tiles).unwrap_or(usize::MAX);
    Map::check_size(side(x), side(y)).map_err(|error| format!("it spans {x}×{y} tiles, but {error}"))
}

/// Calls `visit` with the place and the number of each tile. Empty places have none.
fn for_each_tile(text: &str, layer: &Layer, mut visit: impl FnMut(I64Vec2, u32)) -> Result<(), ParseError> {
    let decoded = layer.blocks.iter().try_for_each(|block| block.decode(&layer.encoding, &mut visit));
    decoded.map_err(|cause| layer.fault(text, cause))
}
