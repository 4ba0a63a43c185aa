//! Each file in `findings` is named for its target, and once made that fail.

use std::fs;

#[test]
fn no_finding_fails_any_more() {
    let files: Vec<_> =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/findings")).unwrap().flatten().collect();
    assert!(!files.is_empty());
    for file in files {
        let name = file.file_name().into_string().unwrap();
        println!("{name}");
        let target = match name.split('-').next().unwrap() {
            "scene" => greybox_fuzz::scene,
            "lua" => greybox_fuzz::lua,
            "pack" => greybox_fuzz::pack,
            "save" => greybox_fuzz::save,
            "input" => greybox_fuzz::input,
            "inspect" => greybox_fuzz::inspect,
            other => panic!("no target is named {other}"),
        };
        target(&fs::read(file.path()).unwrap());
    }
}
