//! What tables call their columns.

use std::{fmt, str::FromStr};

use crate::parse_error::quoted;

/// Names of the frame, without case, units or punctuation. Of two in one header, the earlier is read.
const FRAME_NAMES: &str = "frame frameid framenumber framenum frameno framenr frameindex frameidx framecount fr \
    tick ticks timestep time timestamp t simtime gametime timesteptime positiont datetime seconds step iteration";

/// Names of the agent, in the same way.
const ID_NAMES: &str = "id persid personid pedid pedestrianid agentid entityid unitid trackid trajectoryid \
    vehicleid playerid objectid particleid boidid actorid instanceid trackingid uid uuid guid agent entity \
    person pedestrian vehicle player particle boid track who";

/// Words that may stand before or after the letter of an axis. Where one begins another, the longer is first.
const POSITION_WORDS: &str = "position pose pos location local loc coordinate coord cor center centre centroid \
    translation transform world global vehicle agent player p";

/// Units that may end a name with no bracket around them, as in `x_cm`.
const UNITS: &str = "m cm mm km um µm μm nm ft px pixel pixels meter meters metre metres micron microns \
    s sec secs seconds ms us ns";

/// The names that a message lists.
const MOST_NAMES: usize = 20;

/// What a column is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    X,
    Y,
    Z,
    Frame,
    Id,
}

impl Role {
    pub(super) const ALL: [Self; 5] = [Self::X, Self::Y, Self::Z, Self::Frame, Self::Id];

    pub(super) fn name(self) -> &'static str {
        ["x", "y", "z", "frame", "id"][self as usize]
    }

    /// What a column called `name` holds, and how far down the synonyms that name is.
    pub(super) fn of(name: &str) -> Option<(Self, usize)> {
        let name = bare(name);
        let among = |role, names: &str| Some((role, names.split(' ').position(|known| known == name)?));
        let letter = without_position_words(&name);
        let axis = [Self::X, Self::Y, Self::Z].into_iter().find(|axis| axis.name() == letter);
        among(Self::Frame, FRAME_NAMES)
            .or_else(|| among(Self::Id, ID_NAMES))
            .or_else(|| Some((axis?, usize::from(letter != name))))
    }
}

/// `name` in lower case, without its unit and its punctuation.
fn bare(name: &str) -> String {
    let name = name.to_lowercase();
    let before_unit = name.split(['/', '[', '(']).next().and_then(|start| start.split(" in ").next());
    let words = before_unit.unwrap_or_default().split(|letter: char| !letter.is_alphanumeric());
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if words.len() > 1 {
        words.pop_if(|word| is_unit(word));
    }
    words.concat()
}

fn without_position_words(mut name: &str) -> &str {
    while let Some(rest) =
        POSITION_WORDS.split(' ').find_map(|word| name.strip_prefix(word).or(name.strip_suffix(word)))
    {
        name = rest;
    }
    name
}

/// Whether `text` is a unit, such as `cm` or `[tiles]`.
pub(super) fn is_unit(text: &str) -> bool {
    text.starts_with(['[', '(']) || UNITS.split(' ').any(|unit| unit.eq_ignore_ascii_case(text))
}

/// The names of a table's columns from the left, as its header or `--columns` gives them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns(pub(super) Vec<String>);

impl Columns {
    /// The columns that have the best name for `role`. There should be one.
    fn best(&self, role: Role) -> Vec<usize> {
        let rank = |name: &String| Role::of(name).filter(|&(own, _)| own == role).map(|(_, rank)| rank);
        let ranks: Vec<Option<usize>> = self.0.iter().map(rank).collect();
        let best = ranks.iter().flatten().min().copied();
        (0..ranks.len()).filter(|&column| best.is_some() && ranks[column] == best).collect()
    }

    pub(super) fn place_of(&self, role: Role) -> Option<usize> {
        self.best(role).first().copied()
    }

    /// The column of each of [`Role::ALL`]. The error is the cause, in words.
    pub(super) fn places(&self) -> Result<[Option<usize>; 5], String> {
        for role in Role::ALL {
            match self.best(role)[..] {
                [] if matches!(role, Role::X | Role::Y) => {
                    let names: Vec<_> = self.0.iter().take(MOST_NAMES).map(|name| quoted(name)).collect();
                    return Err(format!("there is no column {} among {}", role.name(), names.join(", ")));
                }
                [first, second, ..] => {
                    let [one, other] = [first, second].map(|column| quoted(&self.0[column]));
                    return Err(format!("both {one} and {other} could be the column {}", role.name()));
                }
                _ => {}
            }
        }
        Ok(Role::ALL.map(|role| self.place_of(role)))
    }
}

/// Reads names between commas. A name that means nothing here, such as `_`, skips its column.
impl FromStr for Columns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.contains(char::is_control) {
            return Err("expected names between commas, such as id,frame,x,y".to_owned());
        }
        let columns = Self(text.split(',').map(|name| name.trim().to_owned()).collect());
        columns.places().map(|_| columns)
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.join(",").fmt(f)
    }
}
