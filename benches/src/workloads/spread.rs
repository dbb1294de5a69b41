//! The `spread` workload: one step of pollution drifting over a map.

use std::path::Path;

use swarmbench_engine::Grid;
use swarmbench_kernels::spread::{self, Rule, Scratch};
use swarmbench_scenarios::fields;

use super::columns;
use crate::{
    Checksum, Description, Dump, Error, Footprint, Method, Param, Probe, Request, Source, Variant, Workload,
    bandwidth::{BYTES_MOVED, Stream},
};

/// The input of `spread`. The answer is the map after one step.
pub struct Spread {
    map: Grid<u32>,
    rule: Rule,
}

impl Spread {
    /// What each chunk holds, in thousandths.
    pub fn pollution(&self) -> &Grid<u32> {
        &self.map
    }

    /// The parameters.
    pub fn rule(&self) -> Rule {
        self.rule
    }
}

impl Workload for Spread {
    type Answer = Grid<u32>;

    fn describe() -> Description {
        let amount = |name, default, about| Param::integer(name, default, 0..=u32::MAX.into(), about);
        Description::kernel("spread", "Pollution drifts between chunks")
            .item("chunk")
            .size(4_000_000)
            .tour(4_000_000)
            .param(amount("threshold", 15_000, "the least that a chunk must hold to give any"))
            .param(amount("absorb", 20, "what every chunk loses"))
            .reads(Source::Input)
            .answer_arrays(&["result"])
            .input_is_snapshot()
            .memory_bound(size_of::<u32>(), &[Stream::InPlace, Stream::Copy])
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![Variant::new("reference", TwoMaps), Variant::new("tuned", InPlace)]
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let chunks = columns::cell_count(request, "pollution")?;
        Ok(Footprint::new(4.0 * chunks, 14.0 * chunks).of_size(chunks as usize))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        let map = columns::grid(request, "pollution", |width, height| {
            fields::pollution(width, height, request.seed())
        })?;
        Ok(Self {
            map,
            rule: Rule::new(request.integer("threshold") as u32, request.integer("absorb") as u32),
        })
    }

    fn items(&self) -> usize {
        self.map.cells().len()
    }

    fn digest(&self) -> Checksum {
        columns::grid_digest(&self.map)
    }

    fn checksum(result: &Grid<u32>) -> Checksum {
        columns::grid_digest(result)
    }

    fn difference(&self, expected: &Grid<u32>, actual: &Grid<u32>) -> String {
        columns::grid_difference("result", expected, actual)
    }

    fn dump(&self, result: &Grid<u32>, out: &mut Dump) -> Result<(), Error> {
        columns::write_grid(out, "pollution", &self.map)?;
        columns::write_grid(out, "result", result)
    }

    fn read_answer(&self, folder: &Path) -> Result<Grid<u32>, Error> {
        columns::read_grid_of(folder, "result", self.map.width(), self.map.height())
    }
}

/// Each chunk is read once and written once.
fn traffic(map: &Grid<u32>) -> Vec<(&'static str, f64)> {
    vec![(BYTES_MOVED, 2.0 * size_of_val(map.cells()) as f64)]
}

struct TwoMaps;

impl Method<Spread> for TwoMaps {
    /// The old map and the new.
    type State = [Grid<u32>; 2];

    fn start(&self, input: &Spread) -> Self::State {
        [input.map.clone(), input.map.clone()]
    }

    fn pass(&self, input: &Spread, [old, new]: &mut Self::State, _: &Probe) {
        spread::reference(old.cells(), old.width(), input.rule, new.cells_mut());
    }

    fn answer(&self, _: &Spread, [_, new]: Self::State) -> Grid<u32> {
        new
    }

    fn metrics(&self, [old, _]: &Self::State) -> Vec<(&'static str, f64)> {
        traffic(old)
    }
}

struct InPlace;

impl Method<Spread> for InPlace {
    type State = (Grid<u32>, Scratch);

    const NEEDS_RESTORE: bool = true;

    fn start(&self, input: &Spread) -> Self::State {
        (input.map.clone(), Scratch::default())
    }

    fn restore(&self, input: &Spread, (map, _): &mut Self::State) {
        map.cells_mut().copy_from_slice(input.map.cells());
    }

    fn pass(&self, input: &Spread, (map, scratch): &mut Self::State, _: &Probe) {
        spread::tuned(map.cells_mut(), input.map.width(), input.rule, scratch);
    }

    fn answer(&self, _: &Spread, (map, _): Self::State) -> Grid<u32> {
        map
    }

    fn metrics(&self, (map, _): &Self::State) -> Vec<(&'static str, f64)> {
        traffic(map)
    }
}
