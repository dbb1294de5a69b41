//! What `scripts/trials.py` measures: two jobs whose amount of work is known exactly.
//!
//! It is a swarmbench command line, or a criterion benchmark if `TRIAL_CRITERION` is set. Two
//! variables make other builds of it: `TRIAL_EXTRA` adds so many percent of work, and
//! `TRIAL_EDIT` adds so many functions that have nothing to do with the jobs.

use std::{hint::black_box, ops::Range, process::ExitCode};

use criterion::Criterion;
use swarmbench::{Bench, Checksum, Description, Error, Footprint, Method, Probe, Request, Variant, Workload};
use swarmbench_kernels::path::{Batch, JumpPoints, Paths, Query};
use swarmbench_scenarios::maps::{self, Layout};

const fn setting(text: Option<&str>) -> usize {
    match usize::from_str_radix(if let Some(text) = text { text } else { "0" }, 10) {
        Ok(number) => number,
        Err(_) => panic!("expected a whole number"),
    }
}

const EXTRA_PERCENT: usize = setting(option_env!("TRIAL_EXTRA"));
const EDIT: usize = setting(option_env!("TRIAL_EDIT"));

trait Job: Sized + Send + Sync + 'static {
    const NAME: &str;
    const ITEMS: usize;
    type Scratch: Send + 'static;

    /// Half as many items again as a pass needs.
    fn new() -> Self;
    fn scratch(&self) -> Self::Scratch;
    /// Works through some items, and gives a digest of the results.
    fn work(&self, items: Range<usize>, scratch: &mut Self::Scratch) -> u64;

    /// The items of a pass, then `percent` more of the same kind.
    fn pass(&self, percent: usize, scratch: &mut Self::Scratch) -> u64 {
        let digest = self.work(0..Self::ITEMS, scratch);
        black_box(self.work(Self::ITEMS..Self::ITEMS * (100 + black_box(percent)) / 100, scratch));
        digest
    }
}

/// Jump point search: many branches, on data that fits the cache.
struct Search(JumpPoints, Vec<Query>);

impl Job for Search {
    const NAME: &str = "search";
    const ITEMS: usize = 400;
    type Scratch = (Batch<JumpPoints>, [Paths; 2]);

    fn new() -> Self {
        let map = maps::generate(Layout::Rooms, 128, 1).expect("the map is small");
        // Dealt by length into hands of 20, so that each 5% of a pass is about as much work.
        let mut queries = maps::random_queries(&map, 600, 1);
        queries.sort_by_key(|query| (query.goal - query.start).length_squared());
        let dealt = (0..600).map(|at| queries[at % 20 * 30 + (at / 20 + at % 20 * 7) % 30]);
        Self(JumpPoints::new(&map).expect("the map is a grid"), dealt.collect())
    }

    fn scratch(&self) -> Self::Scratch {
        (Batch::new(&self.0), Default::default())
    }

    fn work(&self, items: Range<usize>, (batch, paths): &mut Self::Scratch) -> u64 {
        let paths = &mut paths[usize::from(items.start > 0)];
        batch.run(&self.0, &self.1[items], paths);
        paths.nodes_expanded()
    }
}

/// A sum over 32 MB, which memory bounds.
struct Stream(Vec<u64>);

impl Job for Stream {
    const NAME: &str = "stream";
    const ITEMS: usize = 4_000_000;
    type Scratch = ();

    fn new() -> Self {
        Self((0..Self::ITEMS as u64 * 3 / 2).collect())
    }

    fn scratch(&self) {}

    #[inline(never)]
    fn work(&self, items: Range<usize>, (): &mut ()) -> u64 {
        self.0[items].iter().fold(0, |sum, &word| sum.wrapping_add(word))
    }
}

struct Subject<J>(J);

/// A variant that does so many percent more work than it must.
struct Wasteful(usize);

impl<J: Job> Method<Subject<J>> for Wasteful {
    type State = (J::Scratch, u64);

    fn start(&self, Subject(job): &Subject<J>) -> Self::State {
        (job.scratch(), 0)
    }

    fn pass(&self, Subject(job): &Subject<J>, (scratch, digest): &mut Self::State, _: &Probe) {
        *digest = job.pass(self.0, scratch);
    }

    fn answer(&self, _: &Subject<J>, (_, digest): Self::State) -> u64 {
        digest
    }
}

impl<J: Job> Workload for Subject<J> {
    type Answer = u64;

    fn describe() -> Description {
        Description::kernel(J::NAME, "A job of known cost").size(1)
    }

    fn variants() -> Vec<Variant<Self>> {
        let variants = [("reference", 0), ("twin", 0), ("plus-5", 5)];
        variants.map(|(name, percent)| Variant::new(name, Wasteful(EXTRA_PERCENT + percent))).into()
    }

    fn footprint(_: &Request) -> Result<Footprint, Error> {
        Ok(Footprint::new(48e6, 1e6))
    }

    fn make(_: &Request) -> Result<Self, Error> {
        Ok(Self(J::new()))
    }

    fn items(&self) -> usize {
        1
    }

    fn digest(&self) -> Checksum {
        Checksum::of_rows([J::ITEMS as u64])
    }

    fn checksum(digest: &u64) -> Checksum {
        Checksum::of_rows([*digest])
    }
}

fn under_criterion<J: Job>(criterion: &mut Criterion) {
    let mut ready = None;
    criterion.bench_function(J::NAME, |bencher| {
        let (job, scratch) = ready.get_or_insert_with(|| {
            let job = J::new();
            let scratch = job.scratch();
            (job, scratch)
        });
        bencher.iter(|| job.pass(EXTRA_PERCENT, scratch));
    });
}

/// Code of a length that depends on `N`, which moves all that the linker puts after it.
#[inline(never)]
fn unrelated<const N: usize>() {
    (0..N).for_each(|step| drop(black_box(format!("{N} {step}"))));
}

fn main() -> ExitCode {
    if black_box(false) {
        const ALL: [fn(); 4] = [unrelated::<1>, unrelated::<2>, unrelated::<3>, unrelated::<5>];
        black_box(const { *ALL.first_chunk::<EDIT>().expect("at most 4") });
    }
    if std::env::var_os("TRIAL_CRITERION").is_none() {
        return Bench::new().workload::<Subject<Search>>().workload::<Subject<Stream>>().main();
    }
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .expect("the first pool");
    let mut criterion = Criterion::default().configure_from_args();
    under_criterion::<Search>(&mut criterion);
    under_criterion::<Stream>(&mut criterion);
    ExitCode::SUCCESS
}
