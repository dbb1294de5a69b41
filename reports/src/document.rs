//! Tells a document that this crate has written from any other text, so that only the former is replaced.

/// A kind of document that is made from run files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Document {
    /// A report as a page.
    Html,
    /// A report as Markdown.
    Markdown,
    /// A report as tables for a terminal.
    Tables,
    /// A row for each case.
    Csv,
    /// Google Benchmark's JSON.
    Gbench,
    /// A comparison as a table for a terminal.
    ComparisonTable,
    /// A comparison as Markdown.
    ComparisonMarkdown,
    /// A comparison as JSON.
    ComparisonJson,
}

impl Document {
    /// What a message calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Html => "an HTML report",
            Self::Markdown => "a Markdown report",
            Self::Tables => "a report's tables",
            Self::Csv => "a CSV report",
            Self::Gbench => "a gbench export",
            Self::ComparisonTable => "a comparison's table",
            Self::ComparisonMarkdown => "a comparison in Markdown",
            Self::ComparisonJson => "a comparison in JSON",
        }
    }

    /// Whether `text` is such a document, of this or an earlier release. The middle of a long one may
    /// be left out.
    pub fn describes(self, text: &str) -> bool {
        let has_all = |marks: &[&str]| marks.iter().all(|mark| text.contains(mark));
        let has_no_table = text.contains("No case was timed on both sides");
        match self {
            Self::Html => text.starts_with("<!DOCTYPE html>") && text.contains("<title>swarmbench report"),
            Self::Markdown => text.starts_with("**") && has_all(&["**machine 1**: "]),
            Self::Tables => {
                text.lines().nth(1).is_some_and(|heads| heads.starts_with(" threads "))
                    && text.contains("\n───")
            }
            Self::Csv => text.starts_with("workload,workload_version,variant,"),
            Self::Gbench => text.starts_with('{') && has_all(&["\"benchmarks\"", "\"not_timed\""]),
            Self::ComparisonTable => {
                let has_table = text.split_whitespace().take(3).eq(["case", "old", "new"]);
                has_table || (text.starts_with(' ') && has_no_table)
            }
            Self::ComparisonMarkdown => {
                text.starts_with("**") && (text.contains("\n| case | old | new |") || has_no_table)
            }
            Self::ComparisonJson => text.starts_with('{') && has_all(&["\"only_old\"", "\"only_new\""]),
        }
    }
}
