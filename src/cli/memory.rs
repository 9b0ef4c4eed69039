//! How much memory a run may allocate.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, getrlimit};

use super::{allocator, report};
use crate::logic::Status;
use crate::logic::stack::STACK_BYTES;

const MIB: usize = 1 << 20;
const MAX_SEARCH_THREADS: usize = 256;
/// Resident memory that the allocator does not see: code, weights and the used part of stacks.
const UNCOUNTED: usize = 8 * MIB;
/// Address space that it does not see, besides the search threads' stacks: the evaluator's stack,
/// and libraries.
const UNCOUNTED_ADDRESSES: usize = STACK_BYTES + 32 * MIB;
/// The addresses that glibc reserves for each thread's heap.
const ARENA_BYTES: usize = 64 * MIB;
/// For the watchdog, the progress line, the evaluator and the GPU's start.
const OTHER_THREADS: usize = 4;

/// The bytes that the heap may take, if there is a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(Option<usize>);

impl Budget {
    /// Holds the process to `--memory-limit` and to any cap on its address space. Must come
    /// before any other thread starts.
    pub fn enforce(limit_mib: Option<usize>, search_threads: NonZeroUsize) -> Self {
        let threads = search_threads.get();
        // Threads that share an arena wait for one another, so only a tight cap makes them.
        let arenas = (threads + OTHER_THREADS) * ARENA_BYTES;
        let has_arenas = address_cap().is_none_or(|cap| arenas <= cap / 16);
        let reserved = threads * STACK_BYTES + if has_arenas { arenas } else { 0 };
        let addresses = address_cap().map(|cap| cap.saturating_sub(reserved));
        let budget = Self::new(limit_mib.unwrap_or_else(default_limit_mib), addresses);
        match budget.0 {
            Some(0) => report::abort(Status::MemoryOut),
            Some(bytes) => allocator::set_budget(bytes),
            None => {}
        }
        if !has_arenas {
            spare_addresses_if_capped();
        }
        budget
    }

    fn new(limit_mib: usize, address_cap: Option<usize>) -> Self {
        let resident =
            (limit_mib > 0).then(|| limit_mib.saturating_mul(MIB).saturating_sub(UNCOUNTED));
        let addresses = address_cap.map(|cap| cap.saturating_sub(UNCOUNTED_ADDRESSES));
        Self(resident.into_iter().chain(addresses).min())
    }

    /// What the search tree may take. Leaving some over lets the search be the one to notice the
    /// limit, and so report its statistics.
    pub fn for_search(self) -> Option<usize> {
        self.0.map(|bytes| bytes.saturating_sub(allocator::bytes_in_use()) / 8 * 7)
    }
}

/// As many as have their stacks in a quarter of any cap on address space.
pub fn most_search_threads() -> NonZeroUsize {
    let stacks = address_cap().map_or(MAX_SEARCH_THREADS, |cap| cap / 4 / STACK_BYTES);
    NonZeroUsize::new(stacks.min(MAX_SEARCH_THREADS)).unwrap_or(NonZeroUsize::MIN)
}

/// Makes all threads share one arena.
#[allow(unsafe_code)]
pub fn spare_addresses_if_capped() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if address_cap().is_some() {
        // SAFETY: this only tunes `malloc`.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// Half of what the machine or the process's cgroup has.
#[allow(unsafe_code)]
pub fn default_limit_mib() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    let sizes = unsafe { [libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE)] };
    let machine = (sizes[0] as usize).saturating_mul(sizes[1] as usize);
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let cgroups = cgroup_limit_files(&membership)
        .filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok());
    cgroups.fold(machine, usize::min).div_ceil(2 * MIB)
}

/// The files that may hold a limit for these cgroups or their ancestors, in either hierarchy.
fn cgroup_limit_files(membership: &str) -> impl Iterator<Item = PathBuf> {
    let groups =
        membership.lines().filter_map(|line| match line.split_once(':')?.1.split_once(":/")? {
            ("", group) => Some(("/sys/fs/cgroup", group, "memory.max")),
            ("memory", group) => Some(("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")),
            _ => None,
        });
    groups.flat_map(|(root, group, file)| {
        Path::new(group).ancestors().map(move |group| Path::new(root).join(group).join(file))
    })
}

fn address_cap() -> Option<usize> {
    let caps = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
    caps.into_iter().flatten().min()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_is_the_lesser_of_the_limit_and_the_cap() {
        assert_eq!(Budget::new(0, None), Budget(None));
        assert_eq!(Budget::new(100, None), Budget(Some(92 * MIB)));
        assert_eq!(Budget::new(100, Some(1000 * MIB)), Budget(Some(92 * MIB)));
        assert_eq!(Budget::new(1000, Some(1000 * MIB)), Budget(Some(904 * MIB)));
        assert_eq!(Budget::new(0, Some(90 * MIB)), Budget(Some(0)));
    }

    #[test]
    fn cgroup_limits_are_sought_up_to_the_root() {
        let files: Vec<_> = cgroup_limit_files("5:cpu:/a\n4:memory:/b\n0::/c/d\n").collect();
        let expected = [
            "memory/b/memory.limit_in_bytes",
            "memory/memory.limit_in_bytes",
            "c/d/memory.max",
            "c/memory.max",
            "memory.max",
        ];
        assert_eq!(files, expected.map(|file| Path::new("/sys/fs/cgroup").join(file)));
    }
}
