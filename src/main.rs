//! The `nimbers` command.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

fn main() -> std::process::ExitCode {
    nimbers::cli::main(&std::env::args_os().collect::<Vec<_>>()).into()
}
