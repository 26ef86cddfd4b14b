fn main() -> std::process::ExitCode {
    sprague::main(std::env::args_os()).into()
}
