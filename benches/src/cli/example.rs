//! `example`: the files with which a contestant is written, for a user who has no checkout.

use clap::builder::PossibleValuesParser;

use super::Outcome;
use crate::{contract::Error, host::output::print};

const FILES: [(&str, &str); 4] = [
    ("swarmbench.hpp", include_str!("../../examples/contestants/swarmbench.hpp")),
    ("lookahead.cpp", include_str!("../../examples/contestants/lookahead.cpp")),
    ("swarmbench.py", include_str!("../../examples/contestants/swarmbench.py")),
    ("lookahead_scipy.py", include_str!("../../examples/contestants/lookahead_scipy.py")),
];

#[derive(clap::Args)]
pub(super) struct Args {
    /// The file to print
    #[arg(value_parser = PossibleValuesParser::new(FILES.map(|(name, _)| name)))]
    file: String,
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    let (_, text) = FILES.iter().find(|(name, _)| *name == args.file).expect("the parser knows no other");
    print(text).map(|()| Outcome::Fine)
}
