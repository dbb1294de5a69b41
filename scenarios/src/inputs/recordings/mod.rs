//! Recordings with a row for each sighting of an agent: their tables, and the order of their rows.

mod label;
mod order;
mod table;

pub use label::{Label, Labels};
pub use order::{Order, SeenTwice};
pub use table::{Columns, Table, read_table};
