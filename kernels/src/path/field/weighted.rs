//! Fills a field on any map by Dijkstra's search, one step at a time.

use super::{FlowField, buckets::bucket_of};
use crate::path::{
    Map,
    cost::{DIAGONAL, STRAIGHT},
    leg::{STEPS, opposite},
};

/// Offers the way through `node`, whose cost is final, to each tile beside it.
#[inline]
pub(super) fn expand(map: &Map, field: &mut FlowField, node: u32) {
    let FlowField { costs, legs, open, .. } = field;
    let cost = costs[node as usize];
    let leg = legs[node as usize];
    let weight = map.weight(node);
    map.for_each_neighbour(node, |next, direction, length| {
        let through = cost + weight * length;
        let known = costs[next as usize];
        if through < known {
            costs[next as usize] = through;
            legs[next as usize] = leg.preceded_by(opposite(direction));
            if bucket_of(through) != bucket_of(known) {
                open.push(bucket_of(through), next);
            }
        }
    });
}

/// As [`expand`] for a grid, with no branch until it is known which neighbours gain: on average one.
/// `FOUR` says whether it has four directions.
#[inline]
pub(super) fn expand_on_grid<const FOUR: bool>(map: &Map, field: &mut FlowField, node: u32) {
    let FlowField { costs, legs, open, .. } = field;
    let weights = map.block_around(map.weights(), node);
    let known = map.block_around(costs, node);
    let weight = map.weight(node);
    let through = [STRAIGHT, DIAGONAL].map(|length| known[1][1] + weight * length);
    let mut gaining = 0_u32;
    for direction in (0..8).step_by(if FOUR { 2 } else { 1 }) {
        let [x, y] = (STEPS[direction] + 1).to_array().map(|side| side as usize);
        let is_legal = (weights[y][x] != 0) & (weights[y][1] != 0) & (weights[1][x] != 0);
        gaining |= u32::from(is_legal & (through[direction % 2] < known[y][x])) << direction;
    }
    let leg = legs[node as usize];
    while gaining != 0 {
        let direction = gaining.trailing_zeros() as usize;
        gaining &= gaining - 1;
        let next = map.beside(node, direction);
        let cost = through[direction % 2];
        legs[next as usize] = leg.preceded_by(opposite(direction));
        if bucket_of(cost) != bucket_of(std::mem::replace(&mut costs[next as usize], cost)) {
            open.push(bucket_of(cost), next);
        }
    }
}
