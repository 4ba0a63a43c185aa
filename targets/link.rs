//! The build script of every console program: links it with its own `link.ld`, or `program.ld`.

use std::env;
use std::path::PathBuf;

fn main() {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets this"));
    let own = package.join("link.ld");
    let script = if own.exists() { own } else { package.with_file_name("program.ld") };
    println!("cargo::rerun-if-changed={}", script.display());
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "psx") {
        println!("cargo::rustc-link-arg-bins=--script={}", script.display());
        // Keeps the ELF headers and page padding out of the loaded image.
        println!("cargo::rustc-link-arg-bins=--nmagic");
    }
}
