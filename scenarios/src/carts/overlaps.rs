//! A search for bodies that overlap. It is the check on the look-ahead, so it shares nothing with
//! it: no index, no approximate positions and no reach.

use std::ops::ControlFlow;

use glam::DVec2;
use rayon::prelude::*;

use super::{geometry::Position, thing::Thing, vehicle::Kind};

/// No two circles overlap whose centres are further apart than this.
const WIDEST: f64 = 2.0 * Kind::LARGEST.body() as f64;

struct Circle {
    /// The strip of height [`WIDEST`] that holds the centre.
    strip: i32,
    centre: DVec2,
    radius: f32,
    /// The circle's index among the vehicles. `None` for a thing.
    vehicle: Option<u32>,
}

/// Two bodies that overlap. Vehicles are counted in the order given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Overlap {
    pub(super) vehicle: u32,
    /// The earlier vehicle that it overlaps, or `None` for a thing.
    pub(super) other: Option<u32>,
}

/// Some pair that overlaps, if any does.
pub(super) fn first(vehicles: impl Iterator<Item = (Position, Kind)>, things: &[Thing]) -> Option<Overlap> {
    search(vehicles, things, ControlFlow::Break).break_value()
}

/// The number of pairs that overlap.
pub(super) fn count(vehicles: impl Iterator<Item = (Position, Kind)>, things: &[Thing]) -> u64 {
    let mut pairs = 0;
    let _ = search::<()>(vehicles, things, |_| {
        pairs += 1;
        ControlFlow::Continue(())
    });
    pairs
}

fn search<B>(
    vehicles: impl Iterator<Item = (Position, Kind)>,
    things: &[Thing],
    mut found: impl FnMut(Overlap) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let circle = |position: Position, radius, vehicle| {
        let centre = position.tiles();
        Circle { strip: (centre.y / WIDEST).floor() as i32, centre, radius, vehicle }
    };
    let vehicles =
        (0..).zip(vehicles).map(|(index, (position, kind))| circle(position, kind.body(), Some(index)));
    let mut circles: Vec<_> =
        vehicles.chain(things.iter().map(|thing| circle(thing.position, Thing::BODY, None))).collect();
    circles.par_sort_unstable_by_key(|circle| circle.strip);
    let strips = circles.par_chunk_by_mut(|a, b| a.strip == b.strip);
    strips.for_each(|strip| strip.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x)));

    let mut below = 0;
    for (index, a) in circles.iter().enumerate() {
        let is_before = |b: &Circle| (b.strip, b.centre.x) < (a.strip + 1, a.centre.x - WIDEST);
        below += circles[below..].iter().take_while(|b| is_before(b)).count();
        for (first, strip) in [(index + 1, a.strip), (below, a.strip + 1)] {
            for b in
                circles[first..].iter().take_while(|b| b.strip == strip && b.centre.x <= a.centre.x + WIDEST)
            {
                if a.centre.distance_squared(b.centre) < f64::from(a.radius + b.radius).powi(2)
                    && let Some(vehicle) = a.vehicle.max(b.vehicle)
                {
                    found(Overlap { vehicle, other: a.vehicle.min(b.vehicle) })?;
                }
            }
        }
    }
    ControlFlow::Continue(())
}

#[cfg(test)]
mod tests {
    use swarmbench_engine::Random;

    use super::*;
    use crate::carts::thing::Obstacle;

    #[test]
    fn finds_the_pairs_that_trying_all_would() {
        let mut random = Random::new(1, 0, 0);
        let mut place = || Position::from_tiles(DVec2::new(random.unit(), random.unit()) * 40.0 - 20.0);
        let vehicles: Vec<_> =
            (0..300).map(|index| (place(), [Kind::Cart, Kind::Truck][index % 2])).collect();
        let things: Vec<_> = (0..50).map(|_| Thing::new(Obstacle::Tree, place())).collect();

        let mut found = Vec::new();
        let mut expected = Vec::new();
        let _ = search::<()>(vehicles.iter().copied(), &things, |pair| {
            found.push(pair);
            ControlFlow::Continue(())
        });
        for (index, &(position, kind)) in (0..).zip(&vehicles) {
            let earlier =
                (0..index).zip(&vehicles).map(|(other, &(at, kind))| (Some(other), at, kind.body()));
            for (other, at, body) in
                earlier.chain(things.iter().map(|thing| (None, thing.position, Thing::BODY)))
            {
                if position.tiles().distance(at.tiles()) < f64::from(kind.body() + body) {
                    expected.push(Overlap { vehicle: index, other });
                }
            }
        }
        found.sort_unstable();
        expected.sort_unstable();
        assert!(expected.len() > 200);
        assert_eq!(found, expected);
    }
}
