//! Greybox's development commands.

fn main() -> anyhow::Result<()> {
    greybox_toolchain::debian::fetch_all()
}
