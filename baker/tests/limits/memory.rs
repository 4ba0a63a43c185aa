//! An allocator that counts.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
static TOTAL: AtomicUsize = AtomicUsize::new(0);

/// In bytes.
#[derive(Debug)]
pub(crate) struct Cost {
    /// The most that was held at once.
    pub peak: usize,
    /// All that was ever allocated, which follows the work done.
    pub total: usize,
}

pub(crate) fn measure<T>(work: impl FnOnce() -> T) -> (T, Cost) {
    let held = HELD.load(Relaxed);
    PEAK.store(held, Relaxed);
    TOTAL.store(0, Relaxed);
    let result = work();
    (result, Cost { peak: PEAK.load(Relaxed) - held, total: TOTAL.load(Relaxed) })
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: both calls go unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        TOTAL.fetch_add(layout.size(), Relaxed);
        PEAK.fetch_max(HELD.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller keeps this function's contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller keeps this function's contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}
