//! The `spread` workload: one step of pollution drifting over a map.

use std::path::Path;

use swarmbench_engine::Grid;
use swarmbench_kernels::spread::{self, Rule, Scratch};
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
            .version(2)
            .item("chunk")
            .size(4_000_000)
            .cost(Cost::per_item(0.4))
            .input_cost(Cost::per_item(10.0))
            .tour(4_000_000)
            .param(amount("threshold", 15_000, "the least that a chunk must hold to give any"))
            .param(amount("absorb", 20, "what every chunk loses"))
            .reads(Source::Input)
            .answer_arrays(&["result"])
            .input_is_snapshot()
            .memory_bound(size_of::<u32>(), &[Stream::InPlace, Stream::Copy])
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![
            Variant::new(
                "reference",
                TwoMaps(|old, width, rule, new, ()| spread::reference(old, width, rule, new)),
            )
            .about("Each chunk reads its neighbours in a second map: `spread::reference`")
            .cost(Cost::per_item(5.0)),
            Variant::new("typical", TwoMaps(spread::typical))
                .about("Two maps, with the edges kept out of a plain loop: `spread::typical`")
                .cost(Cost::per_item(1.5)),
            Variant::new("tuned", InPlace)
                .about("One map, with three rows of outflows in vectors: `spread::tuned`"),
        ]
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let Sides { width, height } = columns::sides(request, "pollution")?;
        let chunks = width * height;
        // `typical` holds two maps, and three rows for each band of 16 rows or more. `tuned` holds one map,
        // but takes a single column for a single row.
        let rows_bytes =
            if width == 1.0 { 12.0 * height } else { 12.0 * (width + 2.0) * (height / 16.0).ceil() };
        let state_bytes = 8.0 * chunks + rows_bytes;
        Ok(Footprint::new(4.0 * chunks, state_bytes + 6.0 * chunks).of_size(chunks as usize))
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

    fn draw(&self, result: Option<&Grid<u32>>, side: usize) -> Option<Picture> {
        Some(field::amounts(&self.map, result, side))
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

/// A kernel that writes a second map, with working memory `S`.
struct TwoMaps<S>(fn(&[u32], usize, Rule, &mut [u32], &mut S));

impl<S: Default + Send + 'static> Method<Spread> for TwoMaps<S> {
    /// The old map, the new, and the working memory.
    type State = (Grid<u32>, Grid<u32>, S);

    fn start(&self, input: &Spread) -> Self::State {
        (input.map.clone(), input.map.clone(), S::default())
    }

    fn pass(&self, input: &Spread, (old, new, scratch): &mut Self::State, _: &Probe) {
        self.0(old.cells(), old.width(), input.rule, new.cells_mut(), scratch);
    }

    fn answer(&self, _: &Spread, (_, new, _): Self::State) -> Grid<u32> {
        new
    }

    fn metrics(&self, (old, ..): &Self::State) -> Vec<(&'static str, f64)> {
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
