//! What the sections of the page are made of: tables, lists and cards, with what is too much folded away.

use maud::{Markup, html};

use crate::table::Column;

/// The charts of one kind that show unfolded.
const SHOWN_CHARTS: usize = 3;

/// The first `shown` of `items` and the rest. One item is not worth a fold.
pub(super) fn split<T>(items: &[T], shown: usize) -> (&[T], &[T]) {
    items.split_at(if items.len() > shown + 1 { shown } else { items.len() })
}

/// The first `shown` of `items` in a list, and the rest folded.
pub(super) fn folded_list(items: &[Markup], shown: usize) -> Markup {
    let (shown, rest) = split(items, shown);
    html! {
        @if !shown.is_empty() { ul { @for item in shown { li { (item) } } } }
        @if !rest.is_empty() {
            details { summary.quiet { (rest.len()) " more" } ul { @for item in rest { li { (item) } } } }
        }
    }
}

/// `charts` side by side.
pub(super) fn cards(charts: &[Markup]) -> Markup {
    html! { @if !charts.is_empty() { div.cards { @for chart in charts { (chart) } } } }
}

/// The first few charts of each of `kinds` side by side, and the rest folded.
pub(super) fn folded_cards(kinds: Vec<Vec<Markup>>) -> Markup {
    let mut shown = Vec::new();
    let mut rest = Vec::new();
    for mut kind in kinds {
        rest.extend(kind.drain(kind.len().min(SHOWN_CHARTS)..));
        shown.extend(kind);
    }
    html! {
        (cards(&shown))
        @if !rest.is_empty() { details { summary.quiet { (rest.len()) " more like these" } (cards(&rest)) } }
    }
}

/// Nothing if there are no columns. `is_first` picks the rows that stand out.
pub(super) fn table(columns: &[Column], is_first: impl Fn(usize) -> bool) -> Markup {
    html! {
        @if let Some(first) = columns.first() {
            div.scrolls tabindex="0" {
                table {
                    thead { tr { @for column in columns { th.words[column.is_text] { (column.head) } } } }
                    tbody {
                        @for index in 0..first.cells.len() {
                            tr.first[is_first(index)] {
                                @for column in columns { td.words[column.is_text] { (column.cells[index]) } }
                            }
                        }
                    }
                }
            }
        }
    }
}
