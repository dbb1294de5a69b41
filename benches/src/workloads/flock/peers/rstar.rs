//! `rstar`: load a tree in bulk, then ask it once for each agent.
//!
//! A visit to a box takes a tenth to a fifth less time than `locate_within_distance`.

use std::ops::ControlFlow;

use rstar::{AABB, RTree, primitives::GeomWithData};
use swarmbench_kernels::neighbours::distance_squared;

use super::{ask, check_range, holds_many_more_than_k, nearest::Gathering, reach, widened, write};
use crate::{
    Variant,
    workloads::{
        flock::{
            Flock,
            variants::{State, Tallying},
        },
        peers::WideNodes,
    },
};

/// From so many times `k` within the radius, its search for the nearest beats a visit to all.
const SEARCH_FROM: f64 = 8.0;

pub(in crate::workloads::flock) fn variant<const D: usize>() -> Variant<Flock> {
    Variant::bound("peer-rstar", |input: &Flock| {
        check_range(input.coordinates())?;
        let searches = holds_many_more_than_k::<D>(input, SEARCH_FROM);
        Ok(Tallying::rebuilding(move |frame: &Flock, state: &mut State<D, ()>| pass(frame, searches, state)))
    })
}

fn pass<const D: usize>(frame: &Flock, searches: bool, state: &mut State<D, ()>) {
    let rule = frame.rule;
    let entries =
        frame.position::<D>().iter().zip(0_u32..).map(|(&point, index)| GeomWithData::new(point, index));
    let tree = RTree::<_, WideNodes>::bulk_load_with_params(entries.collect());
    let reach = reach(rule.radius());
    let agents = tree.iter().map(|entry| (entry.data, *entry.geom()));
    let queries = ask(agents, tree.size(), |agent, point, held| {
        let mut near = Gathering::new(rule, agent, point, |index| index, held);
        let mut consider = |entry: &GeomWithData<[f32; D], u32>| {
            near.consider(entry.data, *entry.geom(), distance_squared(point, *entry.geom()));
        };
        if searches {
            // It goes on past the agent itself and its `k` nearest for as long as there may be a tie.
            let mut limit = widened(reach * reach);
            for (nearer, (entry, distance)) in tree.nearest_neighbor_iter_with_distance_2(point).enumerate() {
                if distance > limit {
                    break;
                }
                consider(entry);
                if nearer == rule.k() {
                    limit = widened(distance);
                }
            }
        } else {
            let around = AABB::from_corners(point.map(|at| at - reach), point.map(|at| at + reach));
            let _ = tree.locate_in_envelope_int(around, |entry| {
                consider(entry);
                ControlFlow::<()>::Continue(())
            });
        }
        near.finish()
    });
    write(queries, state, |index, ()| index);
}
