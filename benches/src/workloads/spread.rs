//! The `spread` workload: one step of pollution drifting over a map.

use swarmbench_engine::Grid;
use swarmbench_kernels::spread::{self, Rule, Scratch};
use swarmbench_scenarios::fields;

use super::columns;
use crate::{
    Checksum, Description, Dump, Error, Footprint, Method, Param, Probe, Request, Source, Variant, Workload,
    bandwidth::{BYTES_MOVED, Stream},
};

pub(super) struct Pollution {
    map: Grid<u32>,
    rule: Rule,
}

impl Workload for Pollution {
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
            .input_is_snapshot()
            .memory_bound(size_of::<u32>(), &[Stream::InPlace, Stream::Copy])
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![Variant::new("reference", TwoMaps), Variant::new("tuned", InPlace)]
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let bytes = columns::cell_count(request, "pollution")? * 4.0;
        Ok(Footprint::new(bytes, 3.5 * bytes))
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
}

/// Each chunk is read once and written once.
fn traffic(map: &Grid<u32>) -> Vec<(&'static str, f64)> {
    vec![(BYTES_MOVED, 2.0 * size_of_val(map.cells()) as f64)]
}

struct TwoMaps;

impl Method<Pollution> for TwoMaps {
    /// The old map and the new.
    type State = [Grid<u32>; 2];

    fn start(&self, input: &Pollution) -> Self::State {
        [input.map.clone(), input.map.clone()]
    }

    fn pass(&self, input: &Pollution, [old, new]: &mut Self::State, _: &Probe) {
        spread::reference(old.cells(), old.width(), input.rule, new.cells_mut());
    }

    fn answer(&self, _: &Pollution, [_, new]: Self::State) -> Grid<u32> {
        new
    }

    fn metrics(&self, [old, _]: &Self::State) -> Vec<(&'static str, f64)> {
        traffic(old)
    }
}

struct InPlace;

impl Method<Pollution> for InPlace {
    type State = (Grid<u32>, Scratch);

    const NEEDS_RESTORE: bool = true;

    fn start(&self, input: &Pollution) -> Self::State {
        (input.map.clone(), Scratch::default())
    }

    fn restore(&self, input: &Pollution, (map, _): &mut Self::State) {
        map.cells_mut().copy_from_slice(input.map.cells());
    }

    fn pass(&self, input: &Pollution, (map, scratch): &mut Self::State, _: &Probe) {
        spread::tuned(map.cells_mut(), input.map.width(), input.rule, scratch);
    }

    fn answer(&self, _: &Pollution, (map, _): Self::State) -> Grid<u32> {
        map
    }

    fn metrics(&self, (map, _): &Self::State) -> Vec<(&'static str, f64)> {
        traffic(map)
    }
}
