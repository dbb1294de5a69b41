//! What the spatial peers share.

use glam::Vec2;
use rstar::{RStarInsertionStrategy, RTree, RTreeParams, primitives::GeomWithData};

use super::indices::{Indexed, Reusing};
use crate::Variant;

/// Differences up to twice this have a finite square in `f32`, and so has the sum of three.
pub(super) const FURTHEST: f32 = 4e18;

/// Why a peer declines what lies further out.
pub(super) const OVERFLOWS: &str = "squared distances could overflow, which this library does not allow for";

/// A variant that declines an input whose `reach` is past what the libraries' arithmetic allows.
/// `reach` gives a bound on the coordinates and lengths of the input.
pub(super) fn variant<W: Indexed>(
    name: &'static str,
    reach: fn(&W) -> f32,
    pass: fn(&W, &mut [i32], &mut ()),
) -> Variant<W> {
    Variant::bound(name, move |input| match reach(input) <= FURTHEST {
        true => Ok(Reusing(pass)),
        false => Err(OVERFLOWS.to_owned()),
    })
}

/// The greatest magnitude of a coordinate.
pub(super) fn extent(points: &[Vec2]) -> f32 {
    points.iter().fold(0.0, |extent, point| extent.max(point.abs().max_element()))
}

/// A position with its index.
pub(super) type Entry = GeomWithData<[f32; 2], i32>;

/// With nodes of 16 rather than the default 6, `rstar` loads in two thirds of the time and answers
/// as fast.
pub(super) struct WideNodes;

impl RTreeParams for WideNodes {
    const MIN_SIZE: usize = 6;
    const MAX_SIZE: usize = 16;
    const REINSERTION_COUNT: usize = 4;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

/// An R*-tree, loaded in bulk as its documentation advises.
pub(super) fn load_rstar(points: &[Vec2]) -> RTree<Entry, WideNodes> {
    RTree::bulk_load_with_params(
        points.iter().zip(0..).map(|(point, id)| Entry::new(point.to_array(), id)).collect(),
    )
}
