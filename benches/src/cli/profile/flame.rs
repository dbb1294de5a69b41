//! Sampled stacks as a picture and as a table.

use std::{collections::BTreeMap, io};

use pprof::flamegraph;
use swarmbench_reports::terminal::Screen;

use crate::measure::profile::Stacks;

/// The functions that the table lists.
const SHOWN: usize = 12;

pub(super) fn draw(stacks: &Stacks, title: String, file: &mut dyn io::Write) -> io::Result<()> {
    let mut options = flamegraph::Options::default();
    options.title = title;
    options.deterministic = true;
    let lines: Vec<String> =
        stacks.iter().map(|(stack, count)| format!("{} {count}", stack.join(";"))).collect();
    flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), file).map_err(io::Error::other)
}

/// The functions in which most samples fell.
pub(super) fn hottest(stacks: &Stacks, screen: Screen) -> String {
    let total: usize = stacks.values().sum();
    let mut own = BTreeMap::<&str, usize>::new();
    for (stack, count) in stacks {
        *own.entry(stack.last().map_or("", String::as_str)).or_default() += count;
    }
    let mut own = Vec::from_iter(own);
    own.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let row = |&(name, count): &(&str, usize)| {
        [format!("{:.1}%", 100.0 * count as f64 / total as f64), count.to_string(), name.to_owned()]
    };
    screen.list(&["share", "samples", "function"], &["samples"], own.iter().take(SHOWN).map(row))
}
