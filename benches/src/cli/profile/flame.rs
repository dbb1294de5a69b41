//! Sampled stacks as a picture and as a table.

use std::{collections::BTreeMap, io};

use pprof::flamegraph;
use swarmbench_reports::terminal;

/// The functions that the table lists.
const SHOWN: usize = 12;

type Stacks = BTreeMap<Vec<String>, usize>;

pub(super) fn draw(stacks: &Stacks, title: String, file: &mut dyn io::Write) -> io::Result<()> {
    let mut options = flamegraph::Options::default();
    (options.title, options.deterministic) = (title, true);
    let lines: Vec<String> =
        stacks.iter().map(|(stack, count)| format!("{} {count}", stack.join(";"))).collect();
    flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), file).map_err(io::Error::other)
}

/// The functions in which most samples fell.
pub(super) fn hottest(stacks: &Stacks) -> String {
    let (mut own, total) = (BTreeMap::<&str, usize>::new(), stacks.values().sum::<usize>());
    for (stack, count) in stacks {
        *own.entry(stack.last().map_or("", String::as_str)).or_default() += count;
    }
    let mut own = Vec::from_iter(own);
    own.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let row = |&(name, count): &(&str, usize)| {
        [format!("{:.1}%", 100.0 * count as f64 / total as f64), count.to_string(), name.to_owned()]
    };
    terminal::list(&["share", "samples", "function"], own.iter().take(SHOWN).map(row))
}
