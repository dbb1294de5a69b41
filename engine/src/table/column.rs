//! One field of every agent, and what is done to all columns alike.

use rayon::prelude::*;

use super::JOB_ROWS;

/// The values of one field.
#[derive(Debug)]
pub struct Column<T> {
    /// A value for each row.
    pub values: Vec<T>,
    /// Where a reordering writes. Its contents mean nothing.
    spare: Vec<T>,
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self { values: Vec::new(), spare: Vec::new() }
    }
}

impl<T: Clone> Clone for Column<T> {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), spare: Vec::new() }
    }
}

/// An operation on a column of any type.
pub trait Visitor {
    /// Applies the operation to `column`.
    fn visit<T: Copy + Send + Sync>(&self, column: &mut Column<T>);
}

/// Makes room for so many more rows.
pub(super) struct Reserve(pub(super) usize);

impl Visitor for Reserve {
    fn visit<T>(&self, column: &mut Column<T>) {
        column.values.reserve(self.0);
    }
}

/// Keeps only these rows, which are listed in rising order.
pub(super) struct Keep<'a>(pub(super) &'a [u32]);

impl Visitor for Keep<'_> {
    fn visit<T: Copy>(&self, Column { values, .. }: &mut Column<T>) {
        for (to, &from) in self.0.iter().enumerate() {
            values[to] = values[from as usize];
        }
        values.truncate(self.0.len());
    }
}

/// Puts all rows in this order.
pub(super) struct Reorder<'a>(pub(super) &'a [u32]);

impl Visitor for Reorder<'_> {
    fn visit<T: Copy + Send + Sync>(&self, Column { values, spare }: &mut Column<T>) {
        let Some(&filler) = values.first() else { return };
        // The spare gets as much room as the column has, so that the swap does not take away what was reserved.
        spare.reserve_exact(values.capacity().saturating_sub(spare.len()));
        spare.resize(values.len(), filler);
        let old = &values[..];
        spare.par_chunks_mut(JOB_ROWS).zip(self.0.par_chunks(JOB_ROWS)).for_each(|(new, order)| {
            new.iter_mut().zip(order).for_each(|(value, &from)| *value = old[from as usize]);
        });
        std::mem::swap(values, spare);
    }
}
