//! From authored scenes to packs. Each kind of component has a file that fills its sections.

mod camera;
mod fixed;
mod fly_camera;
mod geometry;
mod hierarchy;
mod light;
mod pack;
mod portal;
mod room;
mod scenery;
mod settings;
mod spin;
mod viewer;

use serde_json::{Map, Value};

use self::hierarchy::Hierarchy;
use self::pack::Sections;
pub use self::pack::describe_pack;
use crate::diagnostic::Diagnostics;
use crate::import::Importer;
use crate::load::{Content, Project, SceneFile, Settings};
use crate::output::BakedScene;
use crate::texture::TextureSet;

/// One scene on its way to a pack.
struct Bake<'a> {
    file: &'a SceneFile,
    hierarchy: &'a Hierarchy<'a>,
    ticks_per_second: f32,
    importer: &'a mut Importer,
    diagnostics: &'a mut Diagnostics,
    settings: greybox_pack::scene::Settings,
    sections: Sections,
    /// Figures for the report.
    report: Map<String, Value>,
}

/// Bakes every scene, for a console that has `arena_bytes` of RAM for one. After an error, some
/// may be missing.
pub fn scenes(
    project: &Project,
    arena_bytes: usize,
    diagnostics: &mut Diagnostics,
) -> Vec<BakedScene> {
    let mut importer = Importer::default();
    let (files, is_viewer) = match &project.content {
        Content::Scenes(files) => (files.clone(), false),
        Content::Model(path) => {
            (Vec::from_iter(viewer::scene(path, &mut importer, diagnostics)), true)
        }
    };
    let bake = |file| {
        let textures = TextureSet::new(is_viewer);
        scene(&project.settings, file, textures, arena_bytes, &mut importer, diagnostics)
    };
    files.iter().filter_map(bake).collect()
}

fn scene(
    project: &Settings,
    file: &SceneFile,
    mut textures: TextureSet,
    arena_bytes: usize,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<BakedScene> {
    let hierarchy = Hierarchy::new(file, diagnostics)?;
    let ticks_per_second = project.ticks_per_second() as f32;
    let mut bake = Bake {
        file,
        hierarchy: &hierarchy,
        ticks_per_second,
        importer,
        diagnostics,
        settings: settings::bake(&file.scene, ticks_per_second),
        sections: Sections { objects: hierarchy.records(), ..Sections::default() },
        report: Map::new(),
    };
    camera::bake(&mut bake);
    fly_camera::bake(&mut bake);
    spin::bake(&mut bake);
    let lights = light::bake(&mut bake);
    let rooms = room::bake(&mut bake);
    portal::bake(&mut bake, &rooms);
    let scenery = scenery::Plan::new(&mut bake, &mut textures, &lights);

    // Whatever shows a texture has asked for it by now, and can find its place in the sheet.
    let sheet = textures.finish(bake.diagnostics)?;
    let packets = scenery.bake(&mut bake, &sheet, &lights, &rooms)?;
    pack::finish(bake, &sheet, packets, arena_bytes)
}
