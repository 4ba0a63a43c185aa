//! The build script of every console program.
//!
//! One with a `link.ld` of its own is linked with that. The others stay relocatable objects, which
//! the baker links.

use std::env;
use std::path::PathBuf;

fn main() {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets this"));
    let own = package.join("link.ld");
    let (script, flags): (_, &[&str]) = if own.exists() {
        // Keeps the ELF headers and page padding out of the loaded image.
        (own, &["--nmagic"])
    } else {
        // Each function keeps a section of its own, so that the baker can leave it out.
        (package.with_file_name("object.ld"), &["--relocatable", "--unique", "--entry=_start"])
    };
    println!("cargo::rerun-if-changed={}", script.display());
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "psx") {
        println!("cargo::rustc-link-arg-bins=--script={}", script.display());
        for flag in flags {
            println!("cargo::rustc-link-arg-bins={flag}");
        }
    }
}
