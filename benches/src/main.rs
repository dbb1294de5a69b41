//! The `swarmbench` command.

use std::process::ExitCode;

use swarmbench::{Bench, CountingAllocator};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> ExitCode {
    Bench::built_in().commit(env!("SWARMBENCH_COMMIT")).main()
}
