//! Room for recursion. Formulas and terms are trees, and most passes over them recurse.

/// Enough for input nested as deeply as the reader allows. Untouched pages cost no memory.
pub const STACK_BYTES: usize = 64 << 20;

/// Runs `work` on this thread, on a stack of at least half of [`STACK_BYTES`].
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}

/// For each level of a recursion that no limit on the input bounds, such as one through bindings.
#[inline]
pub fn descend<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 16 << 20, work)
}
