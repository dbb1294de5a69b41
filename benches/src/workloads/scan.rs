//! The `scan` workload: three layers of a map, handed to each variant as bytes or as bits.

use std::path::Path;

use rayon::prelude::*;
use swarmbench_engine::{BitGrid, Grid};
use swarmbench_kernels::scan::{self, Layers};
use swarmbench_scenarios::{fields, scenario::Picture};

use super::{
    columns::{self, Sides},
    drawing::field,
};
use crate::{
    Checksum, Cost, Description, Dump, Error, Footprint, Method, Param, Probe, Request, Source, SpotCheck,
    Variant, Workload,
};

const LAYERS: [&str; 3] = ["polluted", "charted", "water"];

/// A spot check reads about this many chunks, in all its windows together.
const SPOT_READS: usize = 400_000_000;

/// The input of `scan`. The answer is the frontier.
pub struct Scan {
    /// The layers, in the order of [`LAYERS`].
    layers: [BitGrid; 3],
    radius: usize,
}

impl Scan {
    /// The polluted, charted and water chunks. `Grid::from` turns a layer into bytes.
    pub fn layers(&self) -> Layers<'_, BitGrid> {
        Layers::new(&self.layers[0], &self.layers[1], &self.layers[2])
    }

    /// How many chunks a window reaches to each side.
    pub fn radius(&self) -> usize {
        self.radius
    }

    fn width(&self) -> usize {
        self.layers[0].width()
    }

    fn height(&self) -> usize {
        self.layers[0].height()
    }

    /// Refuses a map that would overflow a summed-area table.
    fn check_counts(&self) -> Result<(), String> {
        u32::try_from(self.items()).map(drop).map_err(|_| "its counts hold fewer than 2³² chunks".to_owned())
    }

    /// The definition, for one chunk.
    fn is_frontier(&self, x: usize, y: usize) -> bool {
        let [polluted, charted, water] = &self.layers;
        let span = |centre: usize, length: usize| {
            centre.saturating_sub(self.radius)..length.min(centre + self.radius + 1)
        };
        let window = || span(y, self.height()).flat_map(|y| span(x, self.width()).map(move |x| (x, y)));
        charted.get(x, y)
            && !water.get(x, y)
            && window().any(|(x, y)| !charted.get(x, y))
            && window().any(|(x, y)| charted.get(x, y) && polluted.get(x, y))
    }
}

impl Workload for Scan {
    type Answer = BitGrid;

    fn describe() -> Description {
        Description::kernel("scan", "Where is the edge of the pollution cloud?")
            .version(2)
            .item("chunk")
            .size(1_000_000)
            .cost(Cost::per_item(0.1))
            .input_cost(Cost::per_item(10.0))
            .tour(1_000_000)
            .param(Param::integer("radius", 2, 0..=u32::MAX.into(), "how far a chunk's window reaches"))
            .reads(Source::Input)
            .answer_arrays(&["frontier"])
            .input_is_snapshot()
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![
            Variant::new(
                "reference",
                Kernel(|layers, radius, frontier, ()| scan::reference(layers, radius, frontier)),
            )
            .about("Searches each chunk's window: `scan::reference`")
            .cost(Cost::per_item(25.0)),
            Variant::bound("summed-area", |map: &Self| {
                map.check_counts().map(|()| Kernel(scan::summed_area))
            })
            .about("Counts each window from a summed-area table: `scan::summed_area`")
            .cost(Cost::per_item(8.0)),
            Variant::bound("typical", |map: &Self| map.check_counts().map(|()| Kernel(scan::typical)))
                .about("ORs bytes down and across each window, or a table if it is large: `scan::typical`")
                .cost(Cost::per_item(1.0)),
            Variant::new("tuned", Kernel(scan::tuned))
                .about("Widens rows of bits by doubling, in vectors: `scan::tuned`"),
        ]
    }

    fn footprint(request: &Request) -> Result<Footprint, Error> {
        let Sides { width, height } = columns::sides(request, LAYERS[0])?;
        let chunks = width * height;
        // Each row of bits starts a new word, which matters on a narrow map.
        let layer_bytes = 8.0 * (width / 64.0).ceil() * height;
        // `summed-area` holds four layers of bytes and its table. `tuned` holds four layers of bits, and
        // buffers that at the largest radius are as long as twelve more.
        let state_bytes = (4.0 * chunks + 8.0 * (width + 1.0) * (height + 1.0)).max(16.0 * layer_bytes);
        Ok(Footprint::new(3.0 * layer_bytes, state_bytes + chunks + 2.0 * layer_bytes)
            .of_size(chunks as usize))
    }

    fn make(request: &Request) -> Result<Self, Error> {
        let bytes = match request.file(Source::Input) {
            Some(folder) => {
                let [polluted, charted, water] =
                    columns::open_alike(folder, LAYERS, &columns::GRID)?.map(columns::read_grid);
                [polluted?, charted?, water?]
            }
            None => {
                let (width, height) = fields::shape(request.size());
                fields::layers(width, height, request.seed())
            }
        };
        Ok(Self { layers: bytes.each_ref().map(BitGrid::from), radius: request.integer("radius") as usize })
    }

    fn items(&self) -> usize {
        self.width() * self.height()
    }

    fn digest(&self) -> Checksum {
        Checksum::of_rows(self.layers.iter().map(|layer| Self::checksum(layer).to_bits()))
    }

    fn checksum(bits: &BitGrid) -> Checksum {
        Checksum::of_rows([bits.width() as u64, columns::digest(bits.words(), |&word| word).to_bits()])
    }

    fn difference(&self, expected: &BitGrid, actual: &BitGrid) -> String {
        columns::grid_difference("frontier", &Grid::from(expected), &Grid::from(actual))
    }

    fn spot_check(&self, frontier: &BitGrid) -> SpotCheck {
        let window = [self.width(), self.height()].map(|side| side.min(2 * self.radius + 1));
        let samples = (SPOT_READS / (window[0] * window[1]).max(1)).clamp(64, 100_000);
        let wrong = columns::sampled_rows(self.items(), samples).find_map_first(|chunk| {
            let x = chunk % self.width();
            let y = chunk / self.width();
            let actual = frontier.get(x, y);
            let expected = self.is_frontier(x, y);
            (actual != expected).then(|| format!("frontier[{y}, {x}] is {actual}, not {expected}"))
        });
        wrong.map_or(SpotCheck::Sampled, SpotCheck::Wrong)
    }

    /// The top left corner, as nearly of the same proportions as it can be.
    fn smaller(&self, _: &Request, size: usize) -> Option<Self> {
        let height =
            ((self.height() as f64 * (size as f64 / self.items() as f64).sqrt()) as usize).clamp(1, size);
        let width = (size / height).clamp(1, self.width());
        let height = (size / width).min(self.height());
        let layers = self.layers.each_ref().map(|layer| {
            let mut corner = BitGrid::new(width, height);
            (0..height).for_each(|y| (0..width).for_each(|x| corner.set(x, y, layer.get(x, y))));
            corner
        });
        Some(Self { layers, radius: self.radius })
    }

    fn draw(&self, frontier: Option<&BitGrid>, side: usize) -> Option<Picture> {
        Some(field::layers(&self.layers, frontier, side))
    }

    fn dump(&self, frontier: &BitGrid, out: &mut Dump) -> Result<(), Error> {
        let mut grids = LAYERS.into_iter().zip(&self.layers).chain([("frontier", frontier)]);
        grids.try_for_each(|(name, bits)| columns::write_grid(out, name, &Grid::from(bits)))
    }

    fn read_answer(&self, folder: &Path) -> Result<BitGrid, Error> {
        Ok(BitGrid::from(&columns::read_grid_of::<bool>(folder, "frontier", self.width(), self.height())?))
    }
}

/// How a variant keeps a layer.
trait Form: Send + 'static {
    fn from_bits(bits: &BitGrid) -> Self;
    fn into_bits(self) -> BitGrid;
}

impl Form for BitGrid {
    fn from_bits(bits: &BitGrid) -> Self {
        bits.clone()
    }

    fn into_bits(self) -> BitGrid {
        self
    }
}

impl Form for Grid<bool> {
    fn from_bits(bits: &BitGrid) -> Self {
        bits.into()
    }

    fn into_bits(self) -> BitGrid {
        BitGrid::from(&self)
    }
}

/// A kernel over grids `G`, with working memory `S`.
struct Kernel<G, S>(fn(Layers<'_, G>, usize, &mut G, &mut S));

impl<G: Form, S: Default + Send + 'static> Method<Scan> for Kernel<G, S> {
    type State = ([G; 3], G, S);

    /// The frontier starts as the water, where it never is, so that a chunk left unwritten is seen.
    fn start(&self, map: &Scan) -> Self::State {
        (map.layers.each_ref().map(G::from_bits), G::from_bits(&map.layers[2]), S::default())
    }

    fn pass(&self, map: &Scan, ([polluted, charted, water], frontier, scratch): &mut Self::State, _: &Probe) {
        self.0(Layers::new(polluted, charted, water), map.radius, frontier, scratch);
    }

    fn answer(&self, _: &Scan, (_, frontier, _): Self::State) -> BitGrid {
        frontier.into_bits()
    }
}
