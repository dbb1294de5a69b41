//! Scratch memory for each of rayon's workers.

use std::sync::{Mutex, PoisonError};

use bumpalo::Bump;

use crate::padded::Padded;

#[derive(Debug)]
struct Slot<T> {
    value: T,
    arena: Bump,
}

/// One `T` and one arena for each worker of the rayon pool that it was made in.
///
/// It stays correct in a larger pool, where workers share slots and wait for each other. Memory
/// that a worker grows stays with it, so prefer a [`PerJob`](crate::PerJob) for anything large.
#[derive(Debug)]
pub struct PerThread<T> {
    slots: Box<[Padded<Mutex<Slot<T>>>]>,
}

impl<T> PerThread<T> {
    /// Calls `make` once for each worker of the current pool.
    pub fn new(mut make: impl FnMut() -> T) -> Self {
        let slot = |_| Padded(Mutex::new(Slot { value: make(), arena: Bump::new() }));
        Self { slots: (0..rayon::current_num_threads()).map(slot).collect() }
    }

    /// Runs `work` with this worker's scratch and its arena, which is empty but keeps its memory.
    ///
    /// `work` must not call into rayon: the worker could steal a job that asks for the same slot.
    #[inline]
    pub fn with<R>(&self, work: impl FnOnce(&mut T, &mut Bump) -> R) -> R {
        let slot = &self.slots[rayon::current_thread_index().unwrap_or(0) % self.slots.len()];
        let Slot { value, arena } = &mut *slot.0.lock().unwrap_or_else(PoisonError::into_inner);
        arena.reset();
        work(value, arena)
    }

    /// Every worker's scratch, in no meaningful order.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().map(|slot| &mut slot.0.get_mut().unwrap_or_else(PoisonError::into_inner).value)
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::testing::on_threads;

    #[test]
    fn no_update_is_lost_in_a_larger_pool() {
        let mut sums = on_threads(2, || PerThread::new(|| 0_u64));
        on_threads(5, || (1..=1000).into_par_iter().for_each(|n| sums.with(|sum, _| *sum += n)));
        assert_eq!(sums.iter_mut().map(|sum| *sum).sum::<u64>(), 500_500);
    }

    #[test]
    fn the_arena_is_reused() {
        let scratch = PerThread::new(|| ());
        let place = || scratch.with(|(), arena| arena.alloc([0_u8; 100]).as_ptr().addr());
        assert_eq!(place(), place());
    }
}
