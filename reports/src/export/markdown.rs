//! GitHub-flavoured Markdown, for a pull-request comment or a page of docs.

use crate::{
    Run,
    columns::{Column, columns, counter_columns, faults, remarks},
    phases::share_columns,
    ranking::groups,
    setups::Setups,
    summary::summaries,
    terminal::printable,
    verdict::verdicts,
};

/// Findings shown for a workload. The tables hold the rest.
const FINDINGS: usize = 6;

/// The answer in words, a table for each group, and the machines with their commands.
pub fn markdown(run: &Run) -> String {
    let (groups, setups) = (groups(&run.cases), Setups::new(run));
    let mut blocks: Vec<String> =
        setups.warnings().iter().map(|warning| format!("**{}**", text(warning))).collect();
    for verdict in verdicts(&groups, &setups) {
        blocks.push(format!("**{}**: {}", text(verdict.workload), text(&verdict.headline)));
        let findings = verdict.findings.iter().take(FINDINGS);
        blocks.push(list(
            findings.map(|found| format!("{}: {} {}", found.conditions, found.winner, found.margin)),
        ));
    }
    for summary in summaries(&groups, &setups) {
        blocks.extend([
            format!("### {}", text(&summary.title)),
            table(&summary.columns),
            list([summary.remark]),
        ]);
    }
    for group in &groups {
        blocks.push(format!("### {}", text(&setups.qualify(group.title(), group.first))));
        blocks.extend(
            [columns(group), share_columns(group), counter_columns(group)].map(|columns| table(&columns)),
        );
        let faults = faults(group).into_iter().map(|fault| fault.line());
        blocks.push(list(faults.chain(remarks(group))));
    }
    for setup in 0..setups.all.len() {
        let facts = setups.facts(setup).into_iter().filter(|fact| !fact.1.is_empty());
        let facts: Vec<_> = facts.map(|(name, value)| format!("{name}: {value}")).collect();
        blocks.push(format!("**{}**: {}.", Setups::name(setup), text(&facts.join("; "))));
        // An indented block has no closing mark that a command could hold.
        blocks.push(
            setups.commands(setup).iter().map(|command| format!("    {}\n", printable(command))).collect(),
        );
    }
    document(blocks)
}

pub(crate) fn document(blocks: Vec<String>) -> String {
    let filled: Vec<&str> =
        blocks.iter().map(|block| block.trim_end()).filter(|block| !block.is_empty()).collect();
    filled.join("\n\n") + "\n"
}

/// Items that begin with our own words.
pub(crate) fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {}\n", text(&item))).collect()
}

pub(crate) fn table(columns: &[Column]) -> String {
    let line = |cell: &dyn Fn(&Column) -> String| {
        format!("| {} |\n", columns.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let Some(first) = columns.first() else { return String::new() };
    let head = line(&|column| text(&column.head))
        + &line(&|column| if column.is_text { "---" } else { "--:" }.into());
    (0..first.cells.len()).fold(head, |table, row| table + &line(&|column| text(&column.cells[row])))
}

/// `raw` as it will be shown, with nothing in it taken for markup.
pub(crate) fn text(raw: &str) -> String {
    let chars: Vec<char> = printable(raw).chars().collect();
    let is_word = |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(|c| c.is_alphanumeric());
    let escape = |(at, &c): (usize, &char)| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        // Within a word it is no emphasis, and names such as `nodes_expanded` stay readable.
        '_' if is_word(at.checked_sub(1)) && is_word(Some(at + 1)) => c.into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '@' => format!("\\{c}"),
        _ => c.into(),
    };
    chars.iter().enumerate().map(escape).collect()
}
