//! A table as columns of text, which the terminal, Markdown and HTML each draw in their own way.

pub(crate) struct Column {
    pub(crate) head: String,
    /// One cell for each row.
    pub(crate) cells: Vec<String>,
    /// Whether the column holds words rather than figures.
    pub(crate) is_text: bool,
    pub(crate) need: Need,
}

/// How much a reader needs a column. A narrow terminal drops the least needed first.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Need {
    Little,
    Some,
    Much,
    #[default]
    Always,
}

/// Makes the columns for some rows, and leaves out each column that has nothing to show.
pub(crate) struct TableBuilder<'r, R> {
    rows: &'r [R],
    columns: Vec<Column>,
    next_need: Need,
}

impl<'r, R> TableBuilder<'r, R> {
    pub(crate) fn new(rows: &'r [R]) -> Self {
        Self { rows, columns: Vec::new(), next_need: Need::Always }
    }

    /// Gives the next column its `need`.
    pub(crate) fn needing(&mut self, need: Need) -> &mut Self {
        self.next_need = need;
        self
    }

    /// Adds a column that is aligned left.
    pub(crate) fn words(&mut self, head: &str, cell: impl Fn(&R) -> Option<String>) {
        self.add(head, true, &cell);
    }

    /// Adds a column that is aligned right.
    pub(crate) fn figures(&mut self, head: &str, cell: impl Fn(&R) -> Option<String>) {
        self.add(head, false, &cell);
    }

    pub(crate) fn finish(self) -> Vec<Column> {
        self.columns
    }

    fn add(&mut self, head: &str, is_text: bool, cell: &dyn Fn(&R) -> Option<String>) {
        let need = std::mem::take(&mut self.next_need);
        let cells: Vec<_> = self.rows.iter().map(cell).collect();
        if cells.iter().flatten().any(|cell| !cell.is_empty()) {
            let cells = cells.into_iter().map(|cell| cell.unwrap_or_else(|| "-".to_owned())).collect();
            self.columns.push(Column { head: head.to_owned(), cells, is_text, need });
        }
    }
}

/// `text` with its control characters spelled out, so that it cannot steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}
