//! A list of free blocks for each small size, in front of the standard allocator.
//!
//! A compile makes and frees very many small tables. Rust tells a block's size when it frees it, so a block needs no
//! header. Small blocks are never merged or given back; the host drops an instance that has grown large.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

const ALIGNMENT: usize = 16;
const LARGEST: usize = 1 << 14;
const CLASSES: usize = class_of(LARGEST).0 + 1;
/// Blocks of all sizes are cut from chunks of this layout, in the order in which they are first needed.
const CHUNK: Layout = match Layout::from_size_align(1 << 18, ALIGNMENT) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

/// The index of the size that serves a request, and that size. There are four to each doubling.
const fn class_of(size: usize) -> (usize, usize) {
    let shift = ((size - 1) | 64).ilog2() - 2;
    let steps = (size - 1) >> shift;
    (4 * (shift as usize - 4) + steps, (steps + 1) << shift)
}

fn small_class(layout: Layout) -> Option<(usize, usize)> {
    (layout.size() <= LARGEST && layout.align() <= ALIGNMENT).then(|| class_of(layout.size()))
}

struct Allocator {
    /// A free block begins with the address of the next.
    free: [Cell<*mut u8>; CLASSES],
    /// What is left of the latest chunk, and its size.
    rest: Cell<(*mut u8, usize)>,
}

#[global_allocator]
static ALLOCATOR: Allocator =
    Allocator { free: [const { Cell::new(ptr::null_mut()) }; CLASSES], rest: Cell::new((ptr::null_mut(), 0)) };

// SAFETY: `jz.wasm` has one thread, and nothing else links this crate.
unsafe impl Sync for Allocator {}

impl Allocator {
    #[cold]
    fn cut(&self, size: usize) -> *mut u8 {
        let (mut block, mut left) = self.rest.get();
        if left < size {
            // SAFETY: the size is not zero.
            (block, left) = (unsafe { System.alloc(CHUNK) }, CHUNK.size());
        }
        if !block.is_null() {
            self.rest.set((block.wrapping_add(size), left - size));
        }
        block
    }
}

// SAFETY: a block is aligned, has its class's size, and is either in use or on that class's list.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((class, size)) = small_class(layout) else { return unsafe { System.alloc(layout) } };
        let block = self.free[class].get();
        if block.is_null() {
            return self.cut(size);
        }
        self.free[class].set(unsafe { block.cast::<*mut u8>().read() });
        block
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match small_class(layout) {
            Some((class, _)) => unsafe { block.cast::<*mut u8>().write(self.free[class].replace(block)) },
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (small_class(layout), small_class(wanted)) {
            (None, None) => unsafe { System.realloc(block, layout, size) },
            (old, new) if old == new => block,
            _ => unsafe {
                let moved = self.alloc(wanted);
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}
