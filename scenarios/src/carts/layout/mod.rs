//! A factory as it is described: points, links, containers, vehicles and timed edits.

mod file;
pub(super) mod generate;

use std::ops::{Range, RangeInclusive};

use serde::Deserialize;

use super::{
    geometry::Position,
    vehicle::{Colour, Kind},
};

/// The routes, containers, vehicles and timed edits of a factory.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub(super) points: Vec<Point>,
    /// The name of each point, or none at all.
    pub(super) names: Vec<String>,
    pub(super) links: Vec<Link>,
    pub(super) redirects: Vec<Redirect>,
    pub(super) containers: Vec<Container>,
    /// The first value of each signal.
    pub(super) signals: Vec<i64>,
    pub(super) starts: Vec<Start>,
    /// In the order of their ticks.
    pub(super) edits: Vec<Edit>,
}

/// A waypoint, or with `wait` a stop.
#[derive(Clone, Debug)]
pub(super) struct Point {
    pub(super) position: Position,
    pub(super) wait: Option<Wait>,
    pub(super) container: Option<u32>,
    /// Its rules among the layout's redirects.
    pub(super) redirects: Range<u32>,
}

/// What a stop holds a vehicle for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Wait {
    Full,
    Empty,
    Inactivity,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) from: u32,
    pub(super) colour: Colour,
    pub(super) to: u32,
}

/// Gives `colour` to a vehicle that passes both tests.
#[derive(Clone, Debug)]
pub(super) struct Redirect {
    pub(super) cargo: Option<Load>,
    pub(super) signal: Option<(u32, RangeInclusive<i64>)>,
    pub(super) colour: Colour,
}

/// A test of a vehicle's cargo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Load {
    Empty,
    NotEmpty,
    Full,
    NotFull,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Depot,
    Turret,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Container {
    pub(super) position: Position,
    pub(super) role: Role,
    pub(super) capacity: u32,
    /// What it holds at first.
    pub(super) stock: u32,
    /// The rounds that it makes in a second, or fires on average.
    pub(super) rate: u32,
    /// The signal to which it adds the rounds that it lacks.
    pub(super) signal: Option<u32>,
}

/// A vehicle at tick 0: `along` tiles down the link of its colour from `point`, or at the point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Start {
    pub(super) kind: Kind,
    pub(super) colour: Colour,
    pub(super) cargo: u8,
    pub(super) point: u32,
    pub(super) along: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Obstacle {
    Tree,
    Wall,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edit {
    pub(super) tick: u32,
    pub(super) change: Change,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    Link(Link),
    Unlink(u32, Colour),
    Place(Obstacle, Position),
    /// Takes away the things within a tile.
    Clear(Position),
    Signal(u32, i64),
    Remove(u32),
}
