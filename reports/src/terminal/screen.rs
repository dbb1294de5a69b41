//! Fits tables and text to the width of a terminal.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, Table, TableStyle};
use textwrap::{Options, WordSplitter};

use crate::table::{Column, Need, TableBuilder, printable};

/// A wider column is prose, which may be wrapped. A speed-up with its interval is narrower.
const PROSE_WIDTH: usize = 38;

/// Prose is wrapped to this width before any column is dropped for it.
const WRAPPED_WIDTH: usize = 26;

/// The blanks around a column.
const PADDING: usize = 2;

/// Where text is shown: a terminal of some width, or anything else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screen {
    width: Option<u16>,
}

/// A table as it is shown.
struct Fitted {
    text: String,
    /// The columns that were dropped.
    dropped: usize,
}

impl Screen {
    /// It shows all columns, and wraps no line.
    pub const WIDE: Self = Self { width: None };

    /// A terminal of so many characters a line. A table that is wider loses its least needed columns.
    pub fn of_width(width: u16) -> Self {
        Self { width: Some(width) }
    }

    /// `text` as whole lines, with its control characters spelled out. Leading blanks indent all of them.
    pub fn paragraph(self, text: &str) -> String {
        let text = printable(text);
        let Some(width) = self.width else { return text + "\n" };
        let indent = " ".repeat(text.len() - text.trim_start_matches(' ').len() + 2);
        let options =
            Options::new(width.into()).subsequent_indent(&indent).word_splitter(WordSplitter::NoHyphenation);
        textwrap::fill(&text, options) + "\n"
    }

    /// Any rows under `heads`, in the style of the other tables. The columns whose heads are `spare` may be
    /// dropped, the last first.
    pub fn list<R: IntoIterator<Item = String>>(
        self,
        heads: &[&str],
        spare: &[&str],
        rows: impl IntoIterator<Item = R>,
    ) -> String {
        let rows: Vec<Vec<String>> = rows.into_iter().map(Vec::from_iter).collect();
        let mut table = TableBuilder::new(&rows);
        for (index, head) in heads.iter().enumerate() {
            let need = if spare.contains(head) { Need::Little } else { Need::Always };
            table.needing(need).words(head, |row| row.get(index).cloned());
        }
        self.tables(&[table.finish()])
    }

    /// A title, tables and the `remarks` below them, and then an empty line.
    pub(super) fn section(
        self,
        title: &str,
        tables: &[Vec<Column>],
        remarks: impl IntoIterator<Item = String>,
    ) -> String {
        format!("{}{}{}\n", self.paragraph(title), self.tables(tables), self.remarks(remarks))
    }

    pub(crate) fn remarks(self, lines: impl IntoIterator<Item = String>) -> String {
        lines.into_iter().map(|line| self.paragraph(&format!(" {line}"))).collect()
    }

    /// Those of `tables` that have columns, and a line that says if any were dropped.
    pub(crate) fn tables(self, tables: &[Vec<Column>]) -> String {
        let fitted: Vec<Fitted> =
            tables.iter().filter(|columns| !columns.is_empty()).map(|columns| self.fit(columns)).collect();
        let hint = match fitted.iter().map(|table| table.dropped).sum() {
            0_usize => None,
            1 => Some("--wide shows 1 more column.".to_owned()),
            dropped => Some(format!("--wide shows {dropped} more columns.")),
        };
        Vec::from_iter(fitted.into_iter().map(|table| table.text)).join("\n") + &self.remarks(hint)
    }

    fn fit(self, columns: &[Column]) -> Fitted {
        let mut table = draw(columns);
        let mut dropped = 0;
        if let Some(width) = self.width {
            let widths: Vec<usize> = table.column_max_content_widths().into_iter().map(usize::from).collect();
            let room = |width: &usize| PADDING + if *width > PROSE_WIDTH { WRAPPED_WIDTH } else { *width };
            let rooms: Vec<usize> = widths.iter().map(room).collect();
            let is_shown = choose(columns, &rooms, width.into());
            let needed: usize =
                rooms.iter().zip(&is_shown).filter(|(_, is_shown)| **is_shown).map(|(room, _)| room).sum();

            table.set_width(width).set_content_arrangement(ContentArrangement::Dynamic);
            for (index, drawn) in table.column_iter_mut().enumerate() {
                let is_short = widths[index] <= PROSE_WIDTH && needed <= width.into();
                if !is_shown[index] {
                    drawn.set_constraint(ColumnConstraint::Hidden);
                    dropped += 1;
                } else if is_short || !columns[index].is_text {
                    drawn.set_constraint(ColumnConstraint::ContentWidth);
                }
            }
        }
        Fitted { text: table.trim_fmt() + "\n", dropped }
    }
}

/// Which of `columns` to show in `width`, given the room that each takes. Those of one need are taken from the
/// left until one does not fit, since a column may explain the one before it.
fn choose(columns: &[Column], rooms: &[usize], width: usize) -> Vec<bool> {
    let mut is_shown = vec![false; columns.len()];
    let mut used = 0;
    for need in [Need::Always, Need::Much, Need::Some, Need::Little] {
        for index in (0..columns.len()).filter(|&index| columns[index].need == need) {
            if need != Need::Always && used + rooms[index] > width {
                break;
            }
            used += rooms[index];
            is_shown[index] = true;
        }
    }
    is_shown
}

fn draw(columns: &[Column]) -> Table {
    let mut table = Table::new();
    table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
    table.set_header(columns.iter().map(|column| printable(&column.head)));
    for row in 0..columns[0].cells.len() {
        table.add_row(columns.iter().map(|column| printable(&column.cells[row])));
    }
    for (drawn, _) in table.column_iter_mut().zip(columns).filter(|(_, column)| !column.is_text) {
        drawn.set_cell_alignment(CellAlignment::Right);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heads(width: u16) -> String {
        let mut table = TableBuilder::new(&[()]);
        let needs = [Need::Little, Need::Always, Need::Some, Need::Much, Need::Some];
        for (head, need) in ["a", "always", "some", "much", "x"].into_iter().zip(needs) {
            table.needing(need).figures(head, |()| Some("1".to_owned()));
        }
        let text = Screen::of_width(width).tables(&[table.finish()]);
        Vec::from_iter(text.lines().next().unwrap().split_whitespace()).join(" ")
    }

    #[test]
    fn columns_are_kept_by_need_and_in_their_order() {
        let expected =
            ["a always some much x", "always some much x", "always some much", "a always much", "always"];
        assert_eq!([26, 25, 20, 19, 1].map(heads), expected);
    }

    #[test]
    fn wide_letters_and_long_words_are_wrapped_and_none_is_lost() {
        let rows = [["地図".repeat(30), "x".repeat(90)]];
        let text = Screen::of_width(60).list(&["name", "note"], &[], rows);
        assert!(text.lines().all(|line| textwrap::core::display_width(line) <= 60), "{text}");
        assert_eq!((text.matches('地').count(), text.matches('x').count()), (30, 90));
        assert_eq!(
            Screen::of_width(12).paragraph(" one two three\u{1b}"),
            " one two\n   three\\u{1\n   b}\n"
        );
    }
}
