//! Free lists by size in front of the standard allocator, which otherwise takes an eighth of a compile.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

/// Small blocks are multiples of this, and aligned to it.
const GRAIN: usize = 8;
const MAX_SMALL: usize = 512;

/// A free block starts with the address of the next one.
struct FreeLists([Cell<*mut u8>; MAX_SMALL / GRAIN + 1]);

// SAFETY: it is only installed on wasm32 without atomics, which has one thread.
unsafe impl Sync for FreeLists {}

#[global_allocator]
static ALLOCATOR: FreeLists = FreeLists([const { Cell::new(ptr::null_mut()) }; _]);

impl FreeLists {
    fn list(&self, layout: Layout) -> Option<&Cell<*mut u8>> {
        self.0.get(layout.size().div_ceil(GRAIN)).filter(|_| layout.align() <= GRAIN)
    }
}

// SAFETY: a block is on the list for its size rounded up, and is either there or with its owner.
unsafe impl GlobalAlloc for FreeLists {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the size is not zero, and a block on a list is free.
        unsafe {
            match self.list(layout) {
                None => System.alloc(layout),
                Some(list) if list.get().is_null() => {
                    System.alloc(Layout::from_size_align_unchecked(layout.size().next_multiple_of(GRAIN), GRAIN))
                }
                Some(list) => list.replace(list.get().cast::<*mut u8>().read()),
            }
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives the block up, and a small one has room for an address.
        unsafe {
            match self.list(layout) {
                None => System.dealloc(block, layout),
                Some(list) => block.cast::<*mut u8>().write(list.replace(block)),
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises a valid size, and that the block has that layout.
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            if self.list(layout).or(self.list(wanted)).is_none() {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(wanted);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
