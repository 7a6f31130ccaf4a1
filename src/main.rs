//! The `lexi` program.

// Parsing allocates heavily on every thread, which the system allocators handle slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lexi::main()
}
