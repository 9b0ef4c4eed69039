//! The `lazycop` command.

use lazycop::internals::{GuardedAllocator, run_command_line};

#[global_allocator]
static ALLOCATOR: GuardedAllocator = GuardedAllocator;

fn main() {
    run_command_line()
}
