//! A run for other tools: Markdown, CSV and Google Benchmark's JSON.

mod csv;
mod gbench;
pub(crate) mod markdown;

pub use self::{
    csv::csv,
    gbench::{gbench, gbench_rounds},
    markdown::markdown,
};
