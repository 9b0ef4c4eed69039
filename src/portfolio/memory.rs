//! How the strategies share the memory.

/// What an engine's tables of the clauses may take, for each atom and application in them.
const SETUP_BYTES_A_TERM: usize = 256;

#[derive(Clone, Copy)]
pub struct Memory {
    bytes: usize,
    /// The most strategies that run at once.
    running: usize,
    /// Whether strategies wait for cores, so that half is kept for the paused ones and the clauses.
    is_shared: bool,
    heap: Option<fn() -> usize>,
    heap_before: usize,
}

impl Memory {
    pub fn new(bytes: usize, heap: Option<fn() -> usize>, slots: usize, cores: usize) -> Self {
        let (running, is_shared) = (cores.min(slots), slots > cores);
        Self { bytes, running, is_shared, heap, heap_before: heap.map_or(0, |heap| heap()) }
    }

    fn used(&self) -> Option<usize> {
        self.heap.map(|heap| heap().saturating_sub(self.heap_before))
    }

    /// Whether a paused strategy should go. Without the heap's size, only `paused_bytes` count.
    pub fn is_short(&self, paused_bytes: usize) -> bool {
        self.is_shared && self.used().unwrap_or(paused_bytes) > self.bytes / 2
    }

    /// Whether preparing clauses must stop, before the process runs out.
    pub fn is_full(&self) -> bool {
        self.used().is_some_and(|used| used > self.bytes)
    }

    /// What a search that starts now may take. `None` if it cannot be set up on clauses of `size`.
    pub fn budget(&self, size: usize) -> Option<usize> {
        let nominal = if self.is_shared { self.bytes / 2 } else { self.bytes };
        let taken = self.used().map_or(0, |used| used.saturating_add(SETUP_BYTES_A_TERM * size));
        Some(nominal.min(self.bytes.checked_sub(taken)?) / self.running)
    }
}
