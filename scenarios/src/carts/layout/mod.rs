//! A factory as it is described: points, links, containers, vehicles and timed edits.

mod file;
pub(super) mod generate;

use std::ops::{Range, RangeInclusive};

use serde::Deserialize;

use super::{
    geometry::Position,
    thing::Obstacle,
    vehicle::{Colour, Kind},
};
use crate::scenario::spelling::in_any_case;

/// The routes, containers, vehicles and timed edits of a factory.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub(super) points: Vec<Point>,
    /// The name of each point. A generated layout has no names.
    pub(super) names: Vec<String>,
    pub(super) links: Vec<Link>,
    pub(super) redirects: Vec<Redirect>,
    /// The containers, in the order of their points.
    pub(super) containers: Vec<Container>,
    /// The first value of each signal.
    pub(super) signals: Vec<i64>,
    pub(super) starts: Vec<Start>,
    /// The edits, in the order of their ticks.
    pub(super) edits: Vec<Edit>,
}

/// A waypoint, or with `wait` a stop.
#[derive(Clone, Debug)]
pub(super) struct Point {
    pub(super) position: Position,
    pub(super) wait: Option<Wait>,
    pub(super) container: Option<u32>,
    /// The point's rules among the layout's redirects.
    pub(super) redirects: Range<u32>,
}

/// What a stop holds a vehicle for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(remote = "Self", rename_all = "lowercase")]
pub(super) enum Wait {
    Full,
    Empty,
    Inactivity,
}

in_any_case!(Wait);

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
    pub(super) signal: Option<SignalTest>,
    pub(super) colour: Colour,
}

/// Passes while the value of `signal` lies in `range`.
#[derive(Clone, Debug)]
pub(super) struct SignalTest {
    pub(super) signal: u32,
    pub(super) range: RangeInclusive<i64>,
}

/// A test of a vehicle's cargo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(remote = "Self", rename_all = "kebab-case")]
pub(super) enum Load {
    Empty,
    NotEmpty,
    Full,
    NotFull,
}

in_any_case!(Load);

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
    /// The rounds that the container holds at first.
    pub(super) stock: u32,
    /// The rounds that a depot makes in a second, or that a turret fires on average.
    pub(super) rate: u32,
    /// The signal to which the container adds the rounds that it lacks.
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
