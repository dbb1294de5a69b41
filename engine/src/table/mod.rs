//! Agents stored as a struct of arrays.

pub(crate) mod column;
mod handles;
mod row;
mod sort;
#[cfg(test)]
mod tests;

use std::{fmt, ops::Range};

use rayon::prelude::*;

use self::{
    column::{Keep, Reorder, Reserve, Visitor},
    handles::Handles,
    sort::Sorter,
};
pub use self::{handles::Handle, row::Row};

/// The fewest rows worth a job: about 20 µs of copying, which is what waking a worker can cost.
const JOB_ROWS: usize = 1 << 14;

/// Agents of one kind, with a column for each field that [`columns!`](crate::columns) declared.
///
/// A row number holds until the next removal or sort; a [`Handle`] holds for the agent's life.
/// Handles cost 16 bytes an agent and a scattered write in each sort, so agents that nothing points
/// at go in a `Table<R, false>`, which has none.
///
/// Buffers are kept, so a table that has reached its greatest length allocates no more. It holds
/// fewer than 2³² agents.
pub struct Table<R: Row, const HANDLES: bool = true> {
    store: R::Store,
    len: usize,
    handles: Handles,
    sorter: Sorter,
}

impl<R: Row, const HANDLES: bool> Table<R, HANDLES> {
    /// A table with no agents.
    pub fn new() -> Self {
        Self { store: R::Store::default(), len: 0, handles: Handles::default(), sorter: Sorter::default() }
    }

    /// The number of agents.
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no agents.
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Every column, to read.
    #[inline(always)]
    pub fn columns(&self) -> R::Columns<'_> {
        R::columns(&self.store)
    }

    /// Every column, to change. Each is a borrow of its own.
    #[inline(always)]
    pub fn columns_mut(&mut self) -> R::ColumnsMut<'_> {
        R::columns_mut(&mut self.store)
    }

    /// Every column in chunks of so many `rows`, each with its first row. The chunks are the same
    /// at any thread count. Panics if `rows` is 0.
    pub fn par_chunks_mut(
        &mut self,
        rows: usize,
    ) -> impl ParallelIterator<Item = (usize, R::ColumnsMut<'_>)> {
        assert!(rows > 0, "a chunk needs at least one row");
        let halves = rayon::iter::split((0..self.len, self.columns_mut()), move |(range, columns)| {
            let half = range.len().div_ceil(rows) / 2 * rows;
            if half == 0 {
                return ((range, columns), None);
            }
            let (low, high) = R::split(columns, half);
            let middle = range.start + half;
            ((range.start..middle, low), Some((middle..range.end, high)))
        });
        halves.flat_map_iter(move |(range, columns)| {
            let end = range.end;
            let mut rest = Some(columns);
            range.step_by(rows).filter_map(move |first| {
                let (chunk, later) = R::split(rest.take()?, rows.min(end - first));
                rest = Some(later);
                Some((first, chunk))
            })
        })
    }

    /// Every agent, in row order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = R> {
        (0..self.len).map(|row| R::read(&self.store, row))
    }

    /// Adds `agents` after the others, and gives their rows.
    pub fn spawn(&mut self, agents: impl IntoIterator<Item = R>) -> Range<usize> {
        let first = self.len;
        let agents = agents.into_iter();
        R::visit(&mut self.store, &Reserve(agents.size_hint().0));
        if HANDLES {
            self.handles.reserve(agents.size_hint().0);
        }
        for agent in agents {
            assert!(self.len < u32::MAX as usize, "a table holds fewer than 2³² agents");
            agent.push(&mut self.store);
            if HANDLES {
                self.handles.push();
            }
            self.len += 1;
        }
        first..self.len
    }

    /// Removes each agent whose row `keep` refuses. The others keep their order.
    pub fn retain(&mut self, mut keep: impl FnMut(R::Columns<'_>, usize) -> bool) {
        let columns = R::columns(&self.store);
        let kept = &mut self.sorter.order;
        kept.clear();
        kept.extend((0..self.len as u32).filter(|&row| keep(columns, row as usize)));
        if HANDLES {
            let mut kept = kept.iter().peekable();
            let gone = (0..self.len).filter(|&row| kept.next_if(|&&next| next as usize == row).is_none());
            gone.for_each(|row| self.handles.release(row));
        }
        self.close_gaps();
    }

    /// Sorts the agents by the `key` of each row, such as the number of its cell in a coarse grid.
    /// Agents with one key keep their order.
    ///
    /// Gives the first row of each key, followed by the number of rows. Time and memory are linear
    /// in the rows and in `key_count`. Panics unless every key is below `key_count`.
    pub fn sort_by_key(
        &mut self,
        key_count: usize,
        key: impl Fn(R::Columns<'_>, usize) -> u32 + Sync,
    ) -> &[u32] {
        let columns = R::columns(&self.store);
        self.sorter.sort(
            self.len,
            key_count,
            #[inline(always)]
            |row| key(columns, row),
        );
        Self::move_rows(&mut self.store, &mut self.handles, &Reorder(&self.sorter.order));
        &self.sorter.starts
    }

    /// Keeps the rows that the sorter's order lists.
    fn close_gaps(&mut self) {
        if self.sorter.order.len() < self.len {
            self.len = self.sorter.order.len();
            Self::move_rows(&mut self.store, &mut self.handles, &Keep(&self.sorter.order));
        }
    }

    fn move_rows(store: &mut R::Store, handles: &mut Handles, movement: &impl Visitor) {
        R::visit(store, movement);
        if HANDLES {
            movement.visit(&mut handles.of_rows);
            handles.follow_rows();
        }
    }
}

impl<R: Row> Table<R, true> {
    /// The handle of the agent at `row`. Panics if there is none.
    #[inline]
    pub fn handle(&self, row: usize) -> Handle {
        self.handles.handle(row)
    }

    /// Where the agent is now, or `None` if it has been removed.
    #[inline]
    pub fn row(&self, handle: Handle) -> Option<usize> {
        self.handles.row(handle)
    }

    /// Removes those of these agents that are still there, in one pass over the table. The others
    /// keep their order.
    pub fn remove(&mut self, handles: impl IntoIterator<Item = Handle>) {
        let mut any = false;
        for handle in handles {
            if let Some(row) = self.row(handle) {
                self.handles.release(row);
                any = true;
            }
        }
        if any {
            self.sorter.order.clear();
            let kept = (0..self.len as u32).filter(|&row| !self.handles.is_released(row as usize));
            self.sorter.order.extend(kept);
            self.close_gaps();
        }
    }
}

impl<R: Row, const HANDLES: bool> Default for Table<R, HANDLES> {
    fn default() -> Self {
        Self::new()
    }
}

/// Copies the agents and their handles, but no scratch.
impl<R: Row, const HANDLES: bool> Clone for Table<R, HANDLES> {
    fn clone(&self) -> Self {
        Self { store: self.store.clone(), len: self.len, handles: self.handles.clone(), ..Self::new() }
    }
}

impl<R: Row + fmt::Debug, const HANDLES: bool> fmt::Debug for Table<R, HANDLES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
