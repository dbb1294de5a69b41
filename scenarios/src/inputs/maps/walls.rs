//! What a user says the walls of a level are.

use std::{fmt, str::FromStr};

use crate::parse_error::quoted;

/// The value of `--walls`. Each kind of level takes some of its forms, and refuses the others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Walls {
    /// The dark pixels of a picture.
    Dark,
    /// The light pixels of a picture.
    Light,
    /// All numbers but 0.
    Nonzero,
    /// These numbers, or these letters.
    Listed(Vec<String>),
}

impl FromStr for Walls {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_ascii_lowercase().as_str() {
            "dark" => return Ok(Self::Dark),
            "light" => return Ok(Self::Light),
            "nonzero" | "non-zero" => return Ok(Self::Nonzero),
            _ => {}
        }
        let mut items: Vec<String> = text.split(',').map(|item| item.trim().to_owned()).collect();
        if items.iter().any(|item| item.is_empty() || item.contains(char::is_control)) {
            return Err("expected numbers such as 1,2, letters such as X,Y, nonzero, light or dark");
        }
        items.sort();
        items.dedup();
        Ok(Self::Listed(items))
    }
}

/// As it would be typed.
impl fmt::Display for Walls {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dark => f.write_str("dark"),
            Self::Light => f.write_str("light"),
            Self::Nonzero => f.write_str("nonzero"),
            Self::Listed(items) => f.write_str(&items.join(",")),
        }
    }
}

impl Walls {
    /// Its meaning for a grid of numbers, or why it has none.
    pub fn of_numbers(&self) -> Result<WallNumbers, String> {
        let refuse = || self.refusal("a grid of numbers", "numbers such as 1,2, or nonzero");
        match self {
            Self::Nonzero => Ok(WallNumbers::all_but(0.0)),
            Self::Listed(items) => {
                let number = |item: &String| item.parse().ok().filter(|number: &f64| !number.is_nan());
                let listed = items.iter().map(number).collect::<Option<_>>().ok_or_else(refuse)?;
                Ok(WallNumbers { listed, are_walls: true })
            }
            Self::Dark | Self::Light => Err(refuse()),
        }
    }

    /// The letters that it names in a Moving AI map, in upper case, or why it names none.
    pub fn of_letters(&self) -> Result<Vec<char>, String> {
        match self {
            Self::Listed(items) => Ok(items.concat().to_ascii_uppercase().chars().collect()),
            _ => Err(self.refusal("a Moving AI map", "letters such as X,Y")),
        }
    }

    /// Whether the walls of a picture are its light pixels, or why it does not say.
    pub fn are_light(&self) -> Result<bool, String> {
        match self {
            Self::Dark => Ok(false),
            Self::Light => Ok(true),
            _ => Err(self.refusal("a picture", "light or dark")),
        }
    }

    fn refusal(&self, level: &str, forms: &str) -> String {
        format!("for {level}, --walls takes {forms}, and not {}", quoted(&self.to_string()))
    }
}

/// Which numbers of a grid are walls.
#[derive(Clone, Debug, PartialEq)]
pub struct WallNumbers {
    listed: Vec<f64>,
    /// Whether the listed numbers are the walls, or all others.
    are_walls: bool,
}

impl WallNumbers {
    pub(super) fn all_but(open: f64) -> Self {
        Self { listed: vec![open], are_walls: false }
    }

    /// Whether a tile that holds `number` is wall.
    #[inline]
    pub fn contains(&self, number: f64) -> bool {
        self.listed.contains(&number) == self.are_walls
    }

    /// Whether 0 is the only wall, so that other numbers can be weights.
    pub fn is_zero_alone(&self) -> bool {
        self.are_walls && self.listed.iter().all(|&number| number == 0.0)
    }
}
