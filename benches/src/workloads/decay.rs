//! The `decay` workload: a pheromone field, decayed in place.

use swarmbench_engine::{BitGrid, Grid};
use swarmbench_kernels::decay::{self, Rule, TILE};
use swarmbench_scenarios::fields;

use super::columns;
use crate::{
    Checksum, Description, Dump, Error, Footprint, Method, Param, Probe, Request, Source, Variant, Workload,
    bandwidth::{BYTES_MOVED, Stream},
};

pub(super) struct Field {
    cells: Grid<u16>,
    occupied: BitGrid,
    rule: Rule,
}

/// The field, and the mask of its tiles if the variant keeps one.
pub(super) struct Answer {
    cells: Grid<u16>,
    occupied: Option<BitGrid>,
}

impl Workload for Field {
    type Answer = Answer;

    fn describe() -> Description {
        let active =
            Param::number("active", 1.0, 0.0..=1.0, "the share of 64×64 tiles that hold any chemical");
        Description::kernel("decay", "Pheromone evaporates from every cell of a field")
            .item("cell")
            .size(16_000_000)
            .tour(16_000_000)
            .param(Param::integer("rate", 655, 0..=u16::MAX.into(), "the share that goes, in 65,536ths"))
            .param(Param::integer("amount", 1, 0..=u16::MAX.into(), "what goes besides"))
            .param(active.replaced_by(Source::Input))
            .reads(Source::Input)
            .input_is_snapshot()
            .memory_bound(size_of::<u16>(), &[Stream::InPlace])
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![
            Variant::new("reference", Decay::Dense(decay::reference)),
            Variant::new("vectors", Decay::Dense(decay::vectors)),
            Variant::new("tuned", Decay::Masked(decay::tuned)),
        ]
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let bytes = columns::cell_count(request, "field")? * 2.0;
        Ok(Footprint::new(bytes, 2.5 * bytes))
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

    fn checksum(answer: &Answer) -> Checksum {
        columns::grid_digest(&answer.cells)
    }

    fn difference(&self, expected: &Answer, actual: &Answer) -> String {
        columns::grid_difference("result", &expected.cells, &actual.cells)
    }

    fn validate(&self, Answer { cells, occupied }: &Answer) -> Result<(), String> {
        let Some(occupied) = occupied else { return Ok(()) };
        let expected = decay::occupied_tiles(cells.cells(), cells.width());
        match *occupied == expected {
            true => Ok(()),
            false => {
                Err(columns::grid_difference("the tile mask", &Grid::from(&expected), &Grid::from(occupied)))
            }
        }
    }

    fn dump(&self, answer: &Answer, out: &mut Dump) -> Result<(), Error> {
        columns::write_grid(out, "field", &self.cells)?;
        columns::write_grid(out, "result", &answer.cells)
    }
}

impl Field {
    fn occupied_cells(&self) -> usize {
        let tiles = (0..self.occupied.height()).flat_map(|y| (0..self.occupied.width()).map(move |x| (x, y)));
        let side = |tile: usize, length: usize| TILE.min(length - tile * TILE);
        let marked = tiles.filter(|&(x, y)| self.occupied.get(x, y));
        marked.map(|(x, y)| side(x, self.cells.width()) * side(y, self.cells.height())).sum()
    }
}

enum Decay {
    Dense(fn(&mut [u16], Rule)),
    Masked(fn(&mut [u16], usize, &mut BitGrid, Rule)),
}

impl Method<Field> for Decay {
    /// With the cells that a pass has to visit.
    type State = (Answer, usize);

    const NEEDS_RESTORE: bool = true;

    fn start(&self, input: &Field) -> Self::State {
        let (occupied, visited) = match self {
            Self::Dense(_) => (None, input.items()),
            Self::Masked(_) => (Some(input.occupied.clone()), input.occupied_cells()),
        };
        (Answer { cells: input.cells.clone(), occupied }, visited)
    }

    fn restore(&self, input: &Field, (answer, _): &mut Self::State) {
        answer.cells.cells_mut().copy_from_slice(input.cells.cells());
        if let Some(occupied) = &mut answer.occupied {
            occupied.words_mut().copy_from_slice(input.occupied.words());
        }
    }

    fn pass(&self, input: &Field, (Answer { cells, occupied }, _): &mut Self::State, _: &Probe) {
        match self {
            Self::Dense(kernel) => kernel(cells.cells_mut(), input.rule),
            Self::Masked(kernel) => {
                let occupied = occupied.as_mut().expect("`start` gives this variant a mask");
                kernel(cells.cells_mut(), input.cells.width(), occupied, input.rule);
            }
        }
    }

    fn answer(&self, _: &Field, (answer, _): Self::State) -> Answer {
        answer
    }

    fn metrics(&self, &(_, visited): &Self::State) -> Vec<(&'static str, f64)> {
        vec![(BYTES_MOVED, (2 * visited * size_of::<u16>()) as f64)]
    }
}
