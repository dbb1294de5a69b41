//! Scratch for each thread, which follows the pool that a pass runs in.

use swarmbench_engine::PerThread;

/// A [`PerThread`] that is made anew when the number of threads changes, so that none has to share.
#[derive(Debug, Default)]
pub(crate) struct Workers<T>(Option<(usize, PerThread<T>)>);

impl<T: Default> Workers<T> {
    pub(crate) fn for_this_pool(&mut self) -> &mut PerThread<T> {
        let threads = rayon::current_num_threads();
        self.0.take_if(|(made_for, _)| *made_for != threads);
        &mut self.0.get_or_insert_with(|| (threads, PerThread::new(T::default))).1
    }
}
