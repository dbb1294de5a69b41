//! `completions`: a script with which a shell completes commands and options.

use std::path::Path;

use super::{Context, Outcome};
use crate::{contract::Error, host::output::print};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_enum, ignore_case = true)]
    shell: clap_complete::Shell,
}

pub(super) fn run(context: &Context, args: &Args, mut command: clap::Command) -> Result<Outcome, Error> {
    let program = context.typed.first().map(Path::new).and_then(Path::file_stem).unwrap_or_default();
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, program.to_string_lossy(), &mut script);
    print(&String::from_utf8_lossy(&script)).map(|()| Outcome::Fine)
}
