//! A* whose estimate comes from known distances to and from a few far tiles (after Goldberg and
//! Harrelson). On a weighted grid the straight line says little, and these say much.

use glam::IVec2;
use rayon::prelude::*;

use super::components::Components;
use crate::path::{
    Arena, Map, Route, Space, Trip, astar,
    cost::{DIAGONAL, STRAIGHT},
    leg::STEPS,
    search::Queue,
};

/// One beyond each side and corner. Both ways, their distances fill one cache line.
const LANDMARKS: usize = STEPS.len();

/// The table then takes 1 GB.
const MAX_NODES: usize = 1 << 24;

/// The table counts a straight and a diagonal step as these. Their ratio is 0.03% below √2, so it
/// never overestimates, and 32 bits hold ten million steps.
const STEP_UNITS: [u64; 2] = [29, 41];
const UNIT: u64 = STRAIGHT / STEP_UNITS[0];
const _: () = assert!(STEP_UNITS[1] * UNIT <= DIAGONAL);

/// Longer distances, and those that no path covers, count as this. The estimate stays consistent.
const FARTHEST: i32 = i32::MAX / 2;

/// A node's distance from each landmark, then its distance to each, negated. No step raises any of
/// them by more than it costs.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Distances([i32; 2 * LANDMARKS]);

#[derive(Debug)]
pub(super) struct Landmarks {
    map: Map,
    table: Vec<Distances>,
}

impl Landmarks {
    /// `None` unless `map` is a grid with an open tile, whose table fits.
    pub(super) fn new(map: &Map, components: &Components) -> Option<Self> {
        if !map.is_grid() || map.node_count() > MAX_NODES {
            return None;
        }
        let largest = components.largest()?;
        let landmark = |step: IVec2| {
            let aim = (map.size() * (step + 1) / 2).as_i64vec2();
            let nodes = map.open_nodes().filter(|&node| components.joined(node, largest));
            nodes.min_by_key(|&node| map.tile(node).as_i64vec2().distance_squared(aim)).unwrap_or(largest)
        };
        let landmarks: Vec<u32> = STEPS.into_par_iter().map(landmark).collect();
        let column = |column| distances(map, landmarks[column % LANDMARKS], column >= LANDMARKS);
        let columns: Vec<Vec<i32>> = (0..2 * LANDMARKS).into_par_iter().map(column).collect();
        let sign = |column| if column < LANDMARKS { 1 } else { -1 };
        let row = |node: usize| Distances(std::array::from_fn(|column| sign(column) * columns[column][node]));
        Some(Self { map: map.clone(), table: (0..map.node_count()).into_par_iter().map(row).collect() })
    }

    pub(super) fn plan(
        &self,
        trip: Trip,
        scratch: &mut astar::Scratch,
        arena: &Arena,
        route: &mut Route,
    ) -> Option<f64> {
        let Distances(goal) = self.table[trip.goal() as usize];
        let estimate = |node: u32| {
            let gaps = goal.iter().zip(&self.table[node as usize].0).map(|(goal, here)| goal - here);
            (gaps.fold(0, i32::max) as u64 * UNIT).max(trip.estimate(node))
        };
        scratch.plan(&self.map, trip, estimate, arena, route)
    }
}

/// Dijkstra's distances from `landmark` to every node, or `towards` it.
fn distances(map: &Map, landmark: u32, towards: bool) -> Vec<i32> {
    let mut distances = vec![FARTHEST; map.node_count()];
    let mut open = Queue::new(STEP_UNITS[0]);
    distances[landmark as usize] = 0;
    open.push(0, landmark);
    while let Some((so_far, node)) = open.pop() {
        if so_far > distances[node as usize] as u64 {
            continue;
        }
        map.for_each_neighbour(node, |next, direction, _| {
            let entered = if towards { node } else { next };
            let through = so_far + map.weight(entered) * STEP_UNITS[direction % 2];
            if through < distances[next as usize] as u64 {
                distances[next as usize] = through as i32;
                open.push(through, next);
            }
        });
    }
    distances
}
