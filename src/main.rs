fn main() -> std::process::ExitCode {
    ashlight::command_line()
}
