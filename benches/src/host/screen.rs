//! The width of the terminal.

use std::{
    env,
    io::{self, IsTerminal},
};

use swarmbench_reports::terminal::Screen;
use terminal_size::{Width, terminal_size_of};

/// For a terminal that tells no size, such as a serial line.
const USUAL_WIDTH: u16 = 80;

/// Where results go.
pub(crate) fn of_stdout() -> Screen {
    of_stream(io::stdout().is_terminal(), terminal_size_of(io::stdout()).map(|(width, _)| width))
}

/// Where progress goes.
pub(crate) fn of_stderr() -> Screen {
    of_stream(io::stderr().is_terminal(), terminal_size_of(io::stderr()).map(|(width, _)| width))
}

fn of_stream(is_terminal: bool, width: Option<Width>) -> Screen {
    let stated = || env::var("COLUMNS").ok()?.parse().ok().filter(|&columns| columns > 0);
    let width = width.map(|Width(width)| width).or_else(stated).unwrap_or(USUAL_WIDTH);
    if is_terminal { Screen::of_width(width) } else { Screen::WIDE }
}
