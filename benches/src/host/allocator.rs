//! Counts the heap of all threads, while asked to.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    hint::black_box,
    sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed},
};

static COUNTING: AtomicBool = AtomicBool::new(false);
static LIVE_BYTES: AtomicI64 = AtomicI64::new(0);
static PEAK_BYTES: AtomicI64 = AtomicI64::new(0);
static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    // With a constant start and nothing to drop, reading it allocates nothing.
    static IS_IGNORED: Cell<bool> = const { Cell::new(false) };
}

/// The system's allocator, with counters that run only in untimed passes.
///
/// Declare it as your binary's `#[global_allocator]`. Without it, results have no memory figures.
#[derive(Clone, Copy, Debug)]
pub struct CountingAllocator;

impl CountingAllocator {
    /// The allocations that all threads make while `work` runs, or `None` if this is not the global
    /// allocator. Calls must not overlap with each other or with a run.
    pub fn allocations(work: impl FnOnce()) -> Option<u64> {
        counted(work).1.map(|heap| heap.allocations)
    }

    /// The bytes by which `work` leaves the heap larger, under the same conditions.
    pub fn kept_bytes(work: impl FnOnce()) -> Option<u64> {
        counted(work).1.map(|heap| heap.kept_bytes)
    }
}

#[inline]
fn count(old_bytes: usize, new_bytes: usize) {
    if COUNTING.load(Relaxed) && !IS_IGNORED.get() {
        let change = new_bytes as i64 - old_bytes as i64;
        PEAK_BYTES.fetch_max(LIVE_BYTES.fetch_add(change, Relaxed).wrapping_add(change), Relaxed);
        ALLOCATIONS.fetch_add(u64::from(new_bytes > 0), Relaxed);
    }
}

// SAFETY: each method hands its arguments to `System` unchanged, and `count` neither allocates nor
// unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: the caller keeps the contract of this very method.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: as for `alloc`.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        // SAFETY: `block` came from one of the other methods, and so from `System`.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(layout.size(), new_size);
        // SAFETY: as for `dealloc`.
        unsafe { System.realloc(block, layout, new_size) }
    }
}

/// What some work did to the heap.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Heap {
    /// The most that it had in use at once.
    pub(crate) peak_bytes: u64,
    /// What it left in use.
    pub(crate) kept_bytes: u64,
    pub(crate) allocations: u64,
}

/// Leaves this thread out of all counts, since it does the harness's own work at times of its own.
pub(crate) fn ignore_this_thread() {
    IS_IGNORED.set(true);
}

/// The allocations since [`counted`] began.
pub(crate) fn allocations_so_far() -> u64 {
    ALLOCATIONS.load(Relaxed)
}

/// Runs `work` with the counters on. They give `None` under another allocator.
pub(crate) fn counted<R>(work: impl FnOnce() -> R) -> (R, Option<Heap>) {
    struct Stop;
    impl Drop for Stop {
        fn drop(&mut self) {
            COUNTING.store(false, Relaxed);
        }
    }
    let _even_on_a_panic = Stop;
    COUNTING.store(true, Relaxed);
    ALLOCATIONS.store(0, Relaxed);
    drop(black_box(Box::new(0_u8)));
    let installed = ALLOCATIONS.swap(0, Relaxed) > 0;
    LIVE_BYTES.store(0, Relaxed);
    PEAK_BYTES.store(0, Relaxed);
    let result = work();
    let [peak_bytes, kept_bytes] = [&PEAK_BYTES, &LIVE_BYTES].map(|bytes| bytes.load(Relaxed).max(0) as u64);
    (result, installed.then(|| Heap { peak_bytes, kept_bytes, allocations: ALLOCATIONS.load(Relaxed) }))
}
