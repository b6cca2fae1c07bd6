/// Telling makes many small strings, and sifting a few huge lists. The system's allocator is slower at both.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    bygones::run_command_line()
}
