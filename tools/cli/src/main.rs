//! The `greybox` program. All of it is in the library, which the tests use too.

fn main() -> std::process::ExitCode {
    greybox::main()
}
