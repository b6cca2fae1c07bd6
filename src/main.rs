fn main() -> std::process::ExitCode {
    bygones::run_command_line()
}
