//! `flat_spatial`: one grid for a whole recording, whose points are moved, added and removed in each frame.

use std::{marker::PhantomData, mem};

use flat_spatial::{Grid, grid::GridHandle};
use swarmbench_kernels::neighbours::distance_squared;

use super::{ask, check_range, nearest::Gathering, reach, write};
use crate::{
    Variant,
    workloads::flock::{
        Flock,
        variants::{State, Tallying},
    },
};

/// A cell's side, in radii. From 1 to 2 the time is within 5%, and at a half it is 70% longer.
const CELL_RADII: f32 = 1.25;

/// A cell's side is a whole number, so positions are scaled by a power of two until it is at least this.
const LEAST_CELL: f32 = 8.0;

/// The greatest scale that leaves every position finite.
const MOST_SCALE: f32 = (1_u64 << 63) as f32;

/// What lives from frame to frame.
#[derive(Default)]
struct Tracked {
    /// Each point holds its agent's index within the frame.
    grid: Option<Grid<u32, [f32; 2]>>,
    /// The agents of the last frame by rising id, and room for those of the next.
    agents: Vec<(u32, GridHandle)>,
    spare: Vec<(u32, GridHandle)>,
}

pub(in crate::workloads::flock) fn variant() -> Variant<Flock> {
    Variant::bound("peer-flat-spatial", |input: &Flock| {
        if input.dimensions() != 2 {
            return Err("it has only two dimensions".to_owned());
        }
        check_range(input.coordinates())?;
        Ok(Tallying::<2, Tracked, _, true>(pass, PhantomData))
    })
}

fn pass(frame: &Flock, state: &mut State<2, Tracked>) {
    let rule = frame.rule;
    let mut scale = 1.0;
    while reach(rule.radius()) * scale * CELL_RADII < LEAST_CELL && scale < MOST_SCALE {
        scale *= 2.0;
    }
    let reach = reach(rule.radius()) * scale;
    let unscale = scale.recip();

    let grid = state.scratch.follow(frame, scale, (reach * CELL_RADII).ceil() as i32);
    let agents = grid.storage().cells.values().flat_map(|cell| &cell.objs).copied();
    let queries = ask(agents, grid.len(), |agent, scaled, held| {
        let point = scaled.map(|at| at * unscale);
        let mut near = Gathering::new(rule, agent, point, |handle| index_of(grid, handle), held);
        grid.query_visitor(scaled.map(|at| at - reach), scaled.map(|at| at + reach), |(other, scaled)| {
            let at = scaled.map(|at| at * unscale);
            near.consider(other, at, distance_squared(point, at));
        });
        near.finish()
    });
    write(queries, state, |handle, tracked| {
        index_of(tracked.grid.as_ref().expect("the pass has made it"), handle)
    });
}

#[inline]
fn index_of(grid: &Grid<u32, [f32; 2]>, handle: GridHandle) -> u32 {
    *grid.get(handle).expect("the grid holds every agent of the frame").1
}

impl Tracked {
    /// Brings the grid up to `frame`.
    fn follow(&mut self, frame: &Flock, scale: f32, cell: i32) -> &Grid<u32, [f32; 2]> {
        let grid = self.grid.get_or_insert_with(|| Grid::new(cell));
        mem::swap(&mut self.agents, &mut self.spare);
        let mut before = self.spare.drain(..).peekable();
        let ids = frame.ids();
        for (index, point) in (0..).zip(frame.position::<2>()) {
            let id = ids.get(index as usize).copied().unwrap_or(index);
            while let Some((_, gone)) = before.next_if(|&(old, _)| old < id) {
                grid.remove(gone);
            }
            let scaled = point.map(|at| at * scale);
            let handle = match before.next_if(|&(old, _)| old == id) {
                Some((_, handle)) => {
                    grid.set_position(handle, scaled);
                    *grid.get_mut(handle).expect("it was in the last frame").1 = index;
                    handle
                }
                None => grid.insert(scaled, index),
            };
            self.agents.push((id, handle));
        }
        for (_, gone) in before {
            grid.remove(gone);
        }
        grid.maintain();
        grid
    }
}
