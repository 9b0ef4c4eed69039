//! Threads that give way to the search.

use std::thread;

#[cfg(target_os = "linux")]
const LOWEST_PRIORITY: i32 = 19;

/// Nobody joins the thread. If it will not start, `work` is dropped undone.
pub fn spawn(stack_bytes: usize, work: impl FnOnce() + Send + 'static) {
    let builder = thread::Builder::new().name("evaluator".into()).stack_size(stack_bytes);
    let spawned = builder.spawn(|| {
        // On a busy machine the search matters more. Only Linux has a priority for each thread.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::setpriority_process(None, LOWEST_PRIORITY);
        work();
    });
    if let Err(error) = spawned {
        log::warn!("a thread for the network would not start: {error}");
    }
}
