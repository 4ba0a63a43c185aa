//! Each file in `inputs` is named for its target.

use std::fs;

#[test]
fn every_kept_input_passes() {
    let files: Vec<_> =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/inputs")).unwrap().flatten().collect();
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
