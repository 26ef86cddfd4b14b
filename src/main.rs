fn main() -> std::process::ExitCode {
    sprague::main()
}
