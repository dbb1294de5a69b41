//! GitHub-flavoured Markdown, for a pull-request comment or a page of docs.

use crate::{
    Run,
    analysis::Analysis,
    columns,
    gather::distinct,
    history,
    machines::Machines,
    names::normalised,
    ranking::Group,
    remarks,
    searches::searches,
    summary::summaries,
    table::{Column, printable},
    verdict::{Finding, Verdict, verdicts},
};

/// The findings that are shown for a workload. The tables hold the rest.
const FINDINGS: usize = 6;

/// The answer in words, a table for each group, and the machines with their commands.
pub fn markdown(run: &Run) -> String {
    let [run] = normalised([run]);
    let analysis = Analysis::new(&run);
    let machines = &analysis.machines;
    let mut blocks: Vec<String> =
        analysis.warnings().iter().map(|warning| format!("**{}**", text(warning))).collect();
    blocks.extend(verdicts(&analysis).iter().flat_map(answer));
    for search in searches(&run, machines) {
        blocks.push(format!("**{}**: {}", text(&search.title), text(&search.verdict)));
        blocks.extend([table(&search.columns), list(search.remarks)]);
    }
    if !analysis.histories.is_empty() {
        blocks.push("**History**".to_owned());
        // A line begins with a workload's name, which as plain text could open a list or a heading.
        blocks.push(list(history::lines(&analysis.histories).iter().map(|line| format!("In {line}"))));
    }
    for summary in summaries(&analysis.groups, machines) {
        blocks.extend([heading(&summary.title), table(&summary.columns), list([summary.remark])]);
    }
    for history in &analysis.histories {
        let title = format!("History of {}", history.title());
        blocks.extend([heading(&title), table(&history.table()), list([history.table_remark()])]);
    }
    for group in analysis.groups.iter().chain(&analysis.earlier) {
        blocks.push(heading(&analysis.title(group)));
        let tables = [columns::ranking(group), columns::phase_shares(group), columns::counters(group)];
        blocks.extend(tables.map(|columns| table(&columns)));
        blocks.push(list(remarks::lines(group)));
    }
    blocks.extend(variants(&analysis.groups));
    blocks.extend((0..machines.count()).flat_map(|number| machine(machines, number)));
    document(blocks)
}

fn answer(verdict: &Verdict) -> [String; 2] {
    let line = |Finding { conditions, variant, text }: &Finding| format!("{conditions}: {variant} {text}");
    let mut lines = Vec::from_iter(verdict.about.map(|about| format!("The workload: {about}")));
    lines.extend(verdict.findings.iter().take(FINDINGS).map(line));
    if verdict.findings.len() > FINDINGS {
        lines.push(format!("{} more are in the tables below.", verdict.findings.len() - FINDINGS));
    }
    lines.extend(verdict.ladder.iter().map(line));
    let sentences = [std::slice::from_ref(&verdict.headline), &verdict.budget].concat().join(" ");
    [format!("**{}**: {}", text(verdict.workload), text(&sentences)), list(lines)]
}

/// A list of what each variant does, under a heading, or nothing if no variant says.
fn variants(groups: &[Group]) -> Vec<String> {
    let cases = groups.iter().flat_map(Group::cases);
    let lines = distinct(cases.filter_map(|case| {
        let about = with_code(case.variant_about.as_ref()?);
        Some(format!("- In {}, **{}**: {about}\n", text(&case.workload), text(&case.variant)))
    }));
    if lines.is_empty() { Vec::new() } else { vec![heading("Variants"), lines.concat()] }
}

fn machine(machines: &Machines, number: usize) -> [String; 3] {
    let facts: Vec<_> =
        machines.facts(number).iter().map(|fact| format!("{}: {}", fact.name, fact.value)).collect();
    [
        format!("**{}**: {}.", Machines::name(number), text(&facts.join("; "))),
        table(&machines.builds_table(number)),
        // An indented block has no closing mark that a command could hold.
        machines.commands(number).iter().map(|command| format!("    {}\n", printable(command))).collect(),
    ]
}

fn heading(title: &str) -> String {
    format!("### {}", text(title))
}

/// `line` as text, but for the names of code between its backticks.
fn with_code(line: &str) -> String {
    let is_name =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_:.-".contains(c));
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 && is_name(part) { format!("`{part}`") } else { text(part) }
    };
    line.split('`').enumerate().map(part).collect()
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
