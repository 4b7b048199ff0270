//! The `make24` program.

/// Reading and grading rows make many small allocations, and this is faster at them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    make24::run_program()
}
