//! The system's allocator, with a count that ends the run in `MemoryOut`.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use super::report;
use crate::logic::Status;

/// How far a thread's own count may drift before it touches the shared one.
const DRIFT: usize = 64 << 10;
/// glibc gives a block this large a mapping of its own, so advice about its pages ends with it.
const HUGE_BLOCK: usize = 32 << 20;

static BUDGET: AtomicIsize = AtomicIsize::new(isize::MAX);
static IN_USE: AtomicIsize = AtomicIsize::new(0);
/// What is in use, and what has been freed but may still be resident.
static TOUCHED: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    static UNSHARED: Cell<isize> = const { Cell::new(0) };
}

/// Never fails: it ends the process when the budget is spent or the system has no more to give.
pub struct GuardedAllocator;

pub fn set_budget(bytes: usize) {
    BUDGET.store(bytes.try_into().unwrap_or(isize::MAX), Relaxed);
}

pub fn bytes_in_use() -> usize {
    IN_USE.load(Relaxed).try_into().unwrap_or(0)
}

/// What a block really takes. Formulas are made of tiny blocks, where `malloc`'s header and
/// rounding are half of the cost.
#[inline]
fn footprint(size: usize) -> isize {
    ((size + 23) & !15).clamp(32, isize::MAX as usize / 4) as isize
}

#[inline]
fn count(change: isize) {
    let unshared = UNSHARED.get() + change;
    UNSHARED.set(unshared);
    if unshared.unsigned_abs() > DRIFT {
        share_count();
    }
}

#[cold]
fn share_count() {
    let change = UNSHARED.take();
    if IN_USE.fetch_add(change, Relaxed) + change > BUDGET.load(Relaxed) && change > 0 {
        report::abort(Status::MemoryOut);
    }
    touch(change);
}

/// glibc keeps the pages of freed blocks, so they are handed back before they could break the limit.
#[cold]
fn touch(bytes: isize) {
    if bytes > 0 && TOUCHED.fetch_add(bytes, Relaxed) + bytes > BUDGET.load(Relaxed) {
        TOUCHED.store(IN_USE.load(Relaxed), Relaxed);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: this has no preconditions, and no lock of `malloc` is held.
        unsafe {
            libc::malloc_trim(0)
        };
    }
}

#[inline]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        report::abort(Status::MemoryOut);
    }
    if size >= HUGE_BLOCK {
        prefer_huge_pages(block);
    }
    block
}

/// A growing search tree would spend over a tenth of its time on the faults of small pages. The
/// advice covers the whole mapping, since a split one could grow only by copying.
#[cold]
fn prefer_huge_pages(_block: *mut u8) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the block is live and from `malloc`, and this advice changes no contents.
    unsafe {
        let offset = _block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let length = offset + libc::malloc_usable_size(_block.cast());
        libc::madvise(_block.wrapping_sub(offset).cast(), length, libc::MADV_HUGEPAGE)
    };
}

// SAFETY: every block comes from `System` and returns to it, and nothing here unwinds or allocates.
unsafe impl GlobalAlloc for GuardedAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(footprint(layout.size()));
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(footprint(layout.size()));
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(footprint(new_size) - footprint(layout.size()));
        if layout.size() > DRIFT {
            // A block that moves leaves its old pages behind.
            touch(footprint(layout.size()));
        }
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.realloc(block, layout, new_size) }, new_size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-footprint(layout.size()));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}
