//! Every variant as a `criterion` target: `cargo bench --bench variants -- path/tuned`.

use criterion::{Criterion, criterion_group, criterion_main};
use swarmbench::Bench;

fn variants(criterion: &mut Criterion) {
    for mut timer in Bench::built_in().timers() {
        criterion.bench_function(&timer.name(), |bencher| {
            bencher.iter_custom(|passes| timer.time(passes).unwrap_or_else(|error| panic!("{error}")));
        });
    }
}

criterion_group! {
    name = benches;
    // The slowest references take a second a pass, and criterion's default is 100 samples.
    config = Criterion::default().sample_size(20);
    targets = variants
}
criterion_main!(benches);
