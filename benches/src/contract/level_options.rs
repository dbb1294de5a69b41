//! The kinds of file that hold a level, and the options that say how one is read.

use std::path::Path;

use swarmbench_scenarios::maps::Walls;

use super::files;

/// What a file of `--map` holds, by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LevelFormat {
    /// A Moving AI map or Screeps terrain, which any other name may hold too.
    Text,
    Png,
    Tiled,
    Csv,
    Npy,
}

impl LevelFormat {
    /// The extensions of the maps in a folder.
    pub(crate) const EXTENSIONS: [(&str, Self); 5] = [
        ("map", Self::Text),
        ("png", Self::Png),
        ("tmx", Self::Tiled),
        ("csv", Self::Csv),
        ("npy", Self::Npy),
    ];

    pub(crate) fn of(file: &Path) -> Self {
        let known = Self::EXTENSIONS.into_iter().find(|(extension, _)| files::has_extension(file, extension));
        known.map_or(Self::Text, |(_, format)| format)
    }

    fn takes(self, walls: &Walls) -> bool {
        match self {
            Self::Text => walls.of_letters().is_ok(),
            Self::Png => walls.are_light().is_ok(),
            Self::Tiled | Self::Csv | Self::Npy => walls.of_numbers().is_ok(),
        }
    }
}

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
pub(crate) struct LevelOptions {
    /// A level's walls: numbers such as 1,2 or nonzero; light or dark in a PNG; more letters in a .map
    #[arg(long, value_name = "WHICH", allow_hyphen_values = true)]
    pub(crate) walls: Option<Walls>,
    /// The tile layer of a Tiled map that holds the walls [default: the only one]
    #[arg(long, value_name = "NAME", value_parser = layer_name)]
    pub(crate) layer: Option<String>,
}

impl LevelOptions {
    /// The names of the options, which suites and the protocol use too.
    pub(crate) const KEYS: [&str; 2] = ["walls", "layer"];

    /// Gives the option `key`, which is one of [`Self::KEYS`], the value that a user would type as `text`.
    pub(crate) fn set(&mut self, key: &str, text: &str) -> Result<(), String> {
        match key {
            "walls" => self.walls = Some(text.parse()?),
            _ => self.layer = Some(layer_name(text)?),
        }
        Ok(())
    }

    /// The key and the text of each option that was given.
    pub(crate) fn given(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let texts = [self.walls.as_ref().map(Walls::to_string), self.layer.clone()];
        Self::KEYS.into_iter().zip(texts).filter_map(|(key, text)| Some((key, text?)))
    }

    /// These options, with `under`'s wherever these give none.
    pub(crate) fn over(self, under: Self) -> Self {
        Self { walls: self.walls.or(under.walls), layer: self.layer.or(under.layer) }
    }

    /// Those of the options that mean something for `file`.
    pub(crate) fn fitting(&self, file: &Path) -> Self {
        let format = LevelFormat::of(file);
        Self {
            walls: self.walls.clone().filter(|walls| format.takes(walls)),
            layer: self.layer.clone().filter(|_| format == LevelFormat::Tiled),
        }
    }
}

fn layer_name(text: &str) -> Result<String, &'static str> {
    let is_name = !text.trim().is_empty() && !text.contains(char::is_control);
    is_name.then(|| text.trim().to_owned()).ok_or("expected the name of a layer")
}
