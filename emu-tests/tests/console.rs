//! The console's start-up code, drivers and boot ROM, run in the emulator.

use greybox_baker::output::Program;
use greybox_emu::{Options, Session};
use std::fs;

#[test]
fn unit_tests_pass_on_the_console() {
    let build = greybox_toolchain::build_console().unwrap();
    let elf = fs::read(build.program("unit")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let exe = folder.path().join("unit.exe");
    fs::write(&exe, Program::from_elf(&elf).unwrap().exe()).unwrap();
    let options = Options { elf: Some(elf), ..Options::new(fs::read(build.boot_rom()).unwrap()) };
    let mut session = Session::boot(&exe, &options).unwrap();
    let status = session.run_until_quit(1200);
    println!("{}", session.log());
    assert_eq!(status.unwrap_or_else(|error| panic!("{error}")), 0);
}
