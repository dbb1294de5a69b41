//! The `decay` workload: a pheromone field, decayed in place.

use std::path::Path;

use swarmbench_engine::{BitGrid, Grid};
use swarmbench_kernels::decay::{self, Rule, TILE};
use swarmbench_scenarios::{fields, scenario::Picture};

use super::{
    columns::{self, Sides},
    drawing::field,
};
use crate::{
    Checksum, Cost, Description, Dump, Error, Footprint, Method, Param, Probe, Request, Source, Variant,
    Workload,
    contract::{BYTES_MOVED, Stream},
};

/// The input of `decay`. The answer is the field after one step.
pub struct Decay {
    cells: Grid<u16>,
    occupied: BitGrid,
    rule: Rule,
}

/// The answer of `decay`: the field, and the mask of its tiles if the variant keeps one.
pub struct Decayed {
    cells: Grid<u16>,
    occupied: Option<BitGrid>,
}

impl Decay {
    /// The chemical in each cell.
    pub fn field(&self) -> &Grid<u16> {
        &self.cells
    }

    /// Which 64×64 tiles hold any chemical.
    pub fn occupied(&self) -> &BitGrid {
        &self.occupied
    }

    /// The parameters.
    pub fn rule(&self) -> Rule {
        self.rule
    }
}

impl Decayed {
    /// The answer of a variant that keeps the mask of occupied tiles, which must then be true.
    pub fn with_mask(cells: Grid<u16>, occupied: BitGrid) -> Self {
        Self { cells, occupied: Some(occupied) }
    }
}

impl From<Grid<u16>> for Decayed {
    fn from(cells: Grid<u16>) -> Self {
        Self { cells, occupied: None }
    }
}

impl Workload for Decay {
    type Answer = Decayed;

    fn describe() -> Description {
        let active =
            Param::number("active", 1.0, 0.0..=1.0, "the share of 64×64 tiles that hold any chemical");
        Description::kernel("decay", "Pheromone evaporates from every cell of a field")
            .version(2)
            .item("cell")
            .typical("reference")
            .size(16_000_000)
            .cost(Cost::per_item(0.2))
            .input_cost(Cost::per_item(5.0))
            .tour(16_000_000)
            .param(Param::integer("rate", 655, 0..=u16::MAX.into(), "the share that goes, in 65,536ths"))
            .param(Param::integer("amount", 1, 0..=u16::MAX.into(), "what goes besides"))
            .param(active.replaced_by(Source::Input))
            .reads(Source::Input)
            .answer_arrays(&["result"])
            .input_is_snapshot()
            .memory_bound(size_of::<u16>(), &[Stream::InPlace])
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![
            Variant::new("reference", Kernel::Dense(decay::reference))
                .about("A plain loop over every cell: `decay::reference`"),
            Variant::new("vectors", Kernel::Dense(decay::vectors))
                .about("Every cell, in the widest vectors: `decay::vectors`"),
            Variant::new("tuned", Kernel::Masked(decay::tuned))
                .about("Vectors, and a mask that skips empty tiles: `decay::tuned`"),
        ]
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let Sides { width, height } = columns::sides(request, "field")?;
        let cells = width * height;
        Ok(Footprint::new(2.0 * cells, 5.0 * cells).of_size(cells as usize))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        let generate =
            |width, height| fields::pheromone(width, height, request.number("active"), request.seed());
        let cells = columns::grid(request, "field", generate)?;
        let rule = Rule::new(request.integer("rate") as u16, request.integer("amount") as u16);
        Ok(Self { occupied: decay::occupied_tiles(cells.cells(), cells.width()), cells, rule })
    }

    fn items(&self) -> usize {
        self.cells.cells().len()
    }

    fn digest(&self) -> Checksum {
        columns::grid_digest(&self.cells)
    }

    fn checksum(answer: &Decayed) -> Checksum {
        columns::grid_digest(&answer.cells)
    }

    fn difference(&self, expected: &Decayed, actual: &Decayed) -> String {
        columns::grid_difference("result", &expected.cells, &actual.cells)
    }

    fn validate(&self, Decayed { cells, occupied }: &Decayed) -> Result<(), String> {
        let Some(occupied) = occupied else { return Ok(()) };
        let expected = decay::occupied_tiles(cells.cells(), cells.width());
        match *occupied == expected {
            true => Ok(()),
            false => {
                Err(columns::grid_difference("the tile mask", &Grid::from(&expected), &Grid::from(occupied)))
            }
        }
    }

    fn draw(&self, answer: Option<&Decayed>, side: usize) -> Option<Picture> {
        Some(field::amounts(&self.cells, answer.map(|answer| &answer.cells), side))
    }

    fn dump(&self, answer: &Decayed, out: &mut Dump) -> Result<(), Error> {
        columns::write_grid(out, "field", &self.cells)?;
        columns::write_grid(out, "result", &answer.cells)
    }

    fn read_answer(&self, folder: &Path) -> Result<Decayed, Error> {
        columns::read_grid_of(folder, "result", self.cells.width(), self.cells.height()).map(Decayed::from)
    }
}

impl Decay {
    fn occupied_cells(&self) -> usize {
        let tiles = (0..self.occupied.height()).flat_map(|y| (0..self.occupied.width()).map(move |x| (x, y)));
        let side = |tile: usize, length: usize| TILE.min(length - tile * TILE);
        let marked = tiles.filter(|&(x, y)| self.occupied.get(x, y));
        marked.map(|(x, y)| side(x, self.cells.width()) * side(y, self.cells.height())).sum()
    }
}

enum Kernel {
    Dense(fn(&mut [u16], Rule)),
    Masked(fn(&mut [u16], usize, &mut BitGrid, Rule)),
}

struct State {
    answer: Decayed,
    /// The cells that a pass has to visit.
    visited: usize,
}

impl Method<Decay> for Kernel {
    type State = State;

    const NEEDS_RESTORE: bool = true;

    fn start(&self, input: &Decay) -> Self::State {
        let cells = input.cells.clone();
        match self {
            Self::Dense(_) => State { answer: cells.into(), visited: input.items() },
            Self::Masked(_) => State {
                answer: Decayed::with_mask(cells, input.occupied.clone()),
                visited: input.occupied_cells(),
            },
        }
    }

    fn restore(&self, input: &Decay, State { answer, .. }: &mut State) {
        answer.cells.cells_mut().copy_from_slice(input.cells.cells());
        if let Some(occupied) = &mut answer.occupied {
            occupied.words_mut().copy_from_slice(input.occupied.words());
        }
    }

    fn pass(&self, input: &Decay, state: &mut State, _: &Probe) {
        let Decayed { cells, occupied } = &mut state.answer;
        match self {
            Self::Dense(kernel) => kernel(cells.cells_mut(), input.rule),
            Self::Masked(kernel) => {
                let occupied = occupied.as_mut().expect("`start` gives this variant a mask");
                kernel(cells.cells_mut(), input.cells.width(), occupied, input.rule);
            }
        }
    }

    fn answer(&self, _: &Decay, state: State) -> Decayed {
        state.answer
    }

    fn metrics(&self, state: &State) -> Vec<(&'static str, f64)> {
        vec![(BYTES_MOVED, (2 * state.visited * size_of::<u16>()) as f64)]
    }
}
