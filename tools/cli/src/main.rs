fn main() -> std::process::ExitCode {
    greybox::main()
}
