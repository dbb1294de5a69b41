//! Enters a variant of `lookahead` named `mine`. Try `run lookahead --size 10k`.

use swarmbench::{Bench, CountingAllocator, Variant, workloads::Lookahead};
use swarmbench::{kernels::neighbours::NeighbourGrid, rayon::prelude::*};

/// Optional: it gives each case its memory and allocations.
#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn blockers(input: &Lookahead) -> Vec<i32> {
    let rule = input.rule();
    let mut grid = NeighbourGrid::default();
    grid.rebuild(input.position(), rule.radius);
    let blocker = |own: usize| {
        let probe = rule.probe(input.position()[own], input.heading()[own]);
        grid.nearest(probe, rule.radius, |other, _| other as usize != own).map_or(-1, |other| other as i32)
    };
    (0..input.position().len()).into_par_iter().map(blocker).collect()
}

fn main() -> std::process::ExitCode {
    Bench::built_in().variant(Variant::from_fn("mine", blockers)).main()
}
