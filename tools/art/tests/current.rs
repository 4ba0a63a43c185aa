//! The committed art is what the generator makes.

use greybox_toolchain::workspace_root;

#[test]
fn committed_art_is_what_the_generator_makes() {
    for (name, bytes) in greybox_art::files() {
        let committed = std::fs::read(workspace_root().join("scenes").join(name)).ok();
        assert!(committed == Some(bytes), "scenes/{name} is stale: run `cargo run -p greybox-art`");
    }
}
