//! A user's map in any format, with `--walls` and `--layer`, for every workload that searches one.

mod summary;

use std::{
    fs::File,
    io::BufReader,
    path::{Path, PathBuf},
};

use glam::IVec2;
use swarmbench_kernels::path::Map;
use swarmbench_scenarios::{
    ParseError,
    maps::{self, Walls},
};

pub(super) use self::summary::pathless;
use crate::{
    Array, Error,
    contract::{LevelFormat, LevelOptions, files},
};

/// A map as it was read.
#[derive(Clone)]
pub(super) struct Level {
    pub(super) map: Map,
    file: PathBuf,
    /// Whether it is a grid of numbers whose walls only a convention decided.
    has_assumed_walls: bool,
    /// Where its top-left tile is in the editor.
    origin: IVec2,
}

impl Level {
    /// Reads the file of `--map`.
    pub(super) fn read(file: &Path, options: &LevelOptions) -> Result<Self, Error> {
        let walls = options.walls.as_ref();
        let at_line = |error: ParseError| Error::at_line(file, error.line(), error);
        let format = LevelFormat::of(file);
        if format != LevelFormat::Tiled {
            refuse_layer(file, options)?;
        }
        match format {
            LevelFormat::Text => {
                let text = files::read_text(file)?;
                let map =
                    walls.map_or_else(|| maps::parse(&text), |walls| maps::parse_with_walls(&text, walls));
                Ok(Self::new(map.map_err(at_line)?, file))
            }
            LevelFormat::Png => {
                let opened = File::open(file).map_err(|error| format!("cannot be read: {error}"));
                let map = opened.and_then(|opened| maps::parse_png(BufReader::new(opened), walls));
                Ok(Self::new(map.map_err(|cause| Error::in_file(file, cause))?, file))
            }
            LevelFormat::Tiled => {
                let text = files::read_text(file)?;
                let tiled = maps::parse_tmx(&text, options.layer.as_deref(), walls).map_err(at_line)?;
                Ok(Self { origin: tiled.origin, ..Self::of_numbers(tiled.map, file, walls) })
            }
            LevelFormat::Csv => {
                let map = maps::parse_csv(&files::read_text(file)?, walls).map_err(at_line)?;
                Ok(Self::of_numbers(map, file, walls))
            }
            LevelFormat::Npy => Self::of_array(Array::open_file(file)?.shaped(&[None, None])?, options),
        }
    }

    /// Reads an `array` of two axes. Its numbers are weights, unless `--walls` names others than 0.
    pub(super) fn of_array(array: Array, options: &LevelOptions) -> Result<Self, Error> {
        let file = array.path().to_owned();
        refuse_layer(&file, options)?;
        let height = array.shape()[0];
        let width = array.shape()[1];
        let in_file = |cause: String| Error::in_file(&file, cause);
        Map::check_size(width, height).map_err(|error| in_file(error.to_string()))?;
        let walls = options.walls.as_ref().map(Walls::of_numbers).transpose().map_err(in_file)?;
        let weights = match walls.filter(|walls| !walls.is_zero_alone()) {
            Some(walls) => array.read_numbers_as(|number| u8::from(!walls.contains(number)))?,
            None => array.read_weights()?,
        };
        let map = Map::weighted(width, height, &weights).map_err(|error| in_file(error.to_string()))?;
        Ok(Self::of_numbers(map, &file, options.walls.as_ref()))
    }

    /// A `map` from a `file` that says itself which tiles are walls.
    pub(super) fn new(map: Map, file: &Path) -> Self {
        Self { map, file: file.to_owned(), has_assumed_walls: false, origin: IVec2::ZERO }
    }

    fn of_numbers(map: Map, file: &Path, walls: Option<&Walls>) -> Self {
        Self { has_assumed_walls: walls.is_none(), ..Self::new(map, file) }
    }
}

/// Refuses `--walls` and `--layer` where there is no grid to read with them.
pub(super) fn refuse_options(options: &LevelOptions) -> Result<(), Error> {
    options.given().next().map_or(Ok(()), |(key, _)| {
        Err(Error::new(format!("--{key} needs a grid to read: give --map, or --input with terrain.npy")))
    })
}

fn refuse_layer(file: &Path, options: &LevelOptions) -> Result<(), Error> {
    match options.layer {
        Some(_) => Err(Error::in_file(file, "it has no layers: --layer is for Tiled's .tmx files")),
        None => Ok(()),
    }
}
