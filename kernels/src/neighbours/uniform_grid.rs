//! The plain way, for the variants `typical` and `columns`: cells as wide as the radius, a counting sort, and
//! scalar loops over the cells around each agent.

use std::{array, ops::Range};

use arrayvec::ArrayVec;
use rayon::prelude::*;
use swarmbench_engine::{Split, job};

use super::reach;
use crate::spatial::point::assert_ids_fit;

const ASK: Split = Split::at_least(256).per_thread(64);
pub(crate) const COPY: Split = Split::at_least(1 << 13);

/// A world with more cells than this for each agent wraps around its table.
const CELLS_PER_AGENT: f64 = 4.0;

/// The cells around an agent: three or nine rows, of which one may be cut by the table's end.
pub(crate) type Runs = ArrayVec<Range<usize>, 10>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Agent<const D: usize> {
    pub(crate) position: [f32; D],
    pub(crate) id: u32,
}

/// How the sorted agents lie in memory.
pub(crate) trait Layout<const D: usize>: Default + Sync {
    fn resize(&mut self, agents: usize);
    fn set(&mut self, place: usize, agent: Agent<D>);
    fn get(&self, place: usize) -> Agent<D>;
    fn run(&self, places: Range<usize>) -> impl Iterator<Item = Agent<D>>;
}

/// One struct an agent.
#[derive(Debug, Default)]
pub(crate) struct Structs<const D: usize>(Vec<Agent<D>>);

impl<const D: usize> Layout<D> for Structs<D> {
    fn resize(&mut self, agents: usize) {
        self.0.resize(agents, Agent { position: [0.0; D], id: 0 });
    }

    #[inline]
    fn set(&mut self, place: usize, agent: Agent<D>) {
        self.0[place] = agent;
    }

    #[inline]
    fn get(&self, place: usize) -> Agent<D> {
        self.0[place]
    }

    #[inline]
    fn run(&self, places: Range<usize>) -> impl Iterator<Item = Agent<D>> {
        self.0[places].iter().copied()
    }
}

/// One array a field. In 2D the third stays empty.
#[derive(Debug, Default)]
pub(crate) struct Columns {
    position: [Vec<f32>; 3],
    id: Vec<u32>,
}

impl<const D: usize> Layout<D> for Columns {
    fn resize(&mut self, agents: usize) {
        self.position[..D].iter_mut().for_each(|column| column.resize(agents, 0.0));
        self.id.resize(agents, 0);
    }

    #[inline]
    fn set(&mut self, place: usize, agent: Agent<D>) {
        self.position.iter_mut().zip(agent.position).for_each(|(column, value)| column[place] = value);
        self.id[place] = agent.id;
    }

    #[inline]
    fn get(&self, place: usize) -> Agent<D> {
        Agent { position: array::from_fn(|axis| self.position[axis][place]), id: self.id[place] }
    }

    #[inline]
    fn run(&self, places: Range<usize>) -> impl Iterator<Item = Agent<D>> {
        let position: [&[f32]; D] = array::from_fn(|axis| &self.position[axis][places.clone()]);
        let id = &self.id[places];
        (0..id.len())
            .map(move |index| Agent { position: position.map(|column| column[index]), id: id[index] })
    }
}

/// Agents sorted by cell, and an answer `R` for each.
#[derive(Debug, Default)]
pub(crate) struct UniformGrid<L, R> {
    agents: L,
    answers: Vec<R>,
    /// Each agent's cell, and after the sort its place.
    places: Vec<u32>,
    /// Where each cell starts, and where the last one ends.
    starts: Vec<u32>,
    /// How far in the table a step along each axis goes.
    pitch: [usize; 3],
    /// One less than the cells in the table, which are a power of two.
    mask: usize,
}

impl<L, R: Copy + Default + Send + Sync> UniformGrid<L, R> {
    /// Finds each agent's `answer`, given all agents and the runs of them that may be within `radius`.
    pub(crate) fn ask<const D: usize>(
        &mut self,
        position: &[[f32; D]],
        radius: f32,
        answer: impl Fn(Agent<D>, &L, &Runs) -> R + Sync,
    ) where
        L: Layout<D>,
    {
        assert_ids_fit(position.len());
        self.find_cells(position, radius);
        self.sort(position);
        let mut answers = std::mem::take(&mut self.answers);
        answers.resize(position.len(), R::default());
        let length = ASK.length(position.len());
        answers.par_chunks_mut(length).enumerate().with_max_len(1).for_each(|(index, answers)| {
            job(|| {
                let first = index * length;
                let mut cell = self.starts.partition_point(|&start| start as usize <= first) - 1;
                let mut runs = self.runs::<D>(cell);
                for (place, own_answer) in (first..).zip(answers) {
                    if self.starts[cell + 1] as usize <= place {
                        cell +=
                            self.starts[cell + 1..].iter().take_while(|&&end| end as usize <= place).count();
                        runs = self.runs::<D>(cell);
                    }
                    *own_answer = answer(self.agents.get(place), &self.agents, &runs);
                }
            });
        });
        self.answers = answers;
    }

    #[inline]
    pub(crate) fn answer_of(&self, agent: usize) -> R {
        self.answers[self.places[agent] as usize]
    }

    fn find_cells<const D: usize>(&mut self, position: &[[f32; D]], radius: f32) {
        let cells_per_unit = f64::from(reach(radius)).recip();
        let mut low = [f32::MAX; D];
        let mut high = [f32::MIN; D];
        for position in position {
            for axis in 0..D {
                low[axis] = if position[axis] < low[axis] { position[axis] } else { low[axis] };
                high[axis] = if position[axis] > high[axis] { position[axis] } else { high[axis] };
            }
        }
        // With three cells a side or more, no cell is in two of an agent's runs.
        let extent = |axis: usize| (f64::from(high[axis]) - f64::from(low[axis])) * cells_per_unit;
        let most_cells = (CELLS_PER_AGENT * position.len() as f64).clamp(256.0, f64::from(1 << 30));
        let mut sides: [f64; D] = array::from_fn(|axis| (extent(axis).max(0.0).ceil() + 3.0).min(most_cells));
        while sides.iter().product::<f64>() > most_cells {
            let longest = (0..D).max_by(|&a, &b| sides[a].total_cmp(&sides[b])).unwrap_or(0);
            sides[longest] = (sides[longest] / 2.0).ceil();
        }
        self.pitch = [1, sides[0] as usize, (sides[0] * sides[1]) as usize];
        self.mask = (sides.iter().product::<f64>() as usize).next_power_of_two() - 1;
        let Self { pitch, mask, .. } = *self;
        let cell_of = |position: &[f32; D]| {
            let along = |axis: usize| {
                let cells = f64::from(position[axis]) * cells_per_unit;
                // Without SSE4.1, `floor` is a call.
                (cells as i64).wrapping_sub(i64::from(cells < 0.0)) as usize
            };
            (0..D).fold(0_usize, |cell, axis| cell.wrapping_add(along(axis).wrapping_mul(pitch[axis]))) & mask
        };
        self.places.resize(position.len(), 0);
        let length = COPY.length(position.len());
        self.places.par_chunks_mut(length).zip(position.par_chunks(length)).for_each(|(cells, position)| {
            job(|| {
                cells.iter_mut().zip(position).for_each(|(cell, position)| *cell = cell_of(position) as u32)
            });
        });
    }

    fn sort<const D: usize>(&mut self, position: &[[f32; D]])
    where
        L: Layout<D>,
    {
        self.starts.clear();
        self.starts.resize(self.mask + 2, 0);
        self.places.iter().for_each(|&cell| self.starts[cell as usize] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.agents.resize(position.len());
        for ((&position, cell_then_place), id) in position.iter().zip(&mut self.places).zip(0..) {
            let start = &mut self.starts[*cell_then_place as usize];
            *start -= 1;
            *cell_then_place = *start;
            self.agents.set(*start as usize, Agent { position, id });
        }
    }

    fn runs<const D: usize>(&self, cell: usize) -> Runs {
        let cells = self.mask + 1;
        let start = |cell: usize| self.starts[cell] as usize;
        let corner = cell.wrapping_sub(self.pitch[..D].iter().sum());
        let mut runs = Runs::new();
        for z in 0..if D == 3 { 3 } else { 1 } {
            for y in 0..3 {
                let first = corner.wrapping_add(y * self.pitch[1] + z * self.pitch[2]) & self.mask;
                runs.push(start(first)..start(cells.min(first + 3)));
                if first + 3 > cells {
                    runs.push(0..start(first + 3 - cells));
                }
            }
        }
        runs
    }
}
