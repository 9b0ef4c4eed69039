//! How the strategies share the memory.

pub struct Room {
    bytes: usize,
    /// The most strategies that run at once.
    running: usize,
    /// Whether strategies wait for cores, so that half is kept for the paused ones and the clauses.
    is_shared: bool,
    heap: Option<fn() -> usize>,
    heap_before: usize,
}

impl Room {
    pub fn new(bytes: usize, heap: Option<fn() -> usize>, entrants: usize, cores: usize) -> Self {
        let (running, is_shared) = (cores.min(entrants), entrants > cores);
        Self { bytes, running, is_shared, heap, heap_before: heap.map_or(0, |heap| heap()) }
    }

    /// Whether a paused strategy should go. Without the heap's size, only `paused_bytes` count.
    pub fn is_short(&self, paused_bytes: usize) -> bool {
        let used = self.heap.map_or(paused_bytes, |heap| heap().saturating_sub(self.heap_before));
        self.is_shared && used > self.bytes / 2
    }

    /// What a running strategy may take.
    pub fn share(&self) -> usize {
        (if self.is_shared { self.bytes / 2 } else { self.bytes }) / self.running
    }
}
