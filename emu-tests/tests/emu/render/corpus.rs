//! Real models in the viewer.

use emu_tests::{Project, corpus, keep_picture, scaled};
use greybox_baker::diagnostic::Diagnostics;

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn real_models_bake_boot_and_fill_the_viewer() {
    let models = corpus::files(&["gltf", "glb", "obj", "fbx"]);
    for (path, facts) in models.iter().step_by(scaled(5, 1)) {
        println!("{}", path.display());
        let words =
            facts.split(" triangles").find_map(|it| it.rsplit(' ').next()?.parse::<u64>().ok());
        if words == Some(0) {
            assert!(Project::at(path).errors().contains("no faces"));
            continue;
        }
        let described =
            greybox_baker::inspect::describe(path, &mut Diagnostics::default()).unwrap();
        assert_eq!(described["triangles"].as_u64(), words);

        let mut run = Project::at(path).bake().boot_disc();
        let picture = run.frames(30).screenshot();
        keep_picture(&format!("model-{}", corpus::label(path)), &picture);
        let (columns, rows) =
            picture.bounds_where(|it| it != [0; 3]).expect("the picture is black");
        assert!(
            columns.start > 0 && columns.end < 320 && rows.start > 0 && rows.end < 240,
            "{columns:?} {rows:?}"
        );
        assert!(
            columns.len().max(rows.len()) > 50 && run.last_stats().triangles_dropped == 0,
            "{columns:?} {rows:?}"
        );
    }
}
