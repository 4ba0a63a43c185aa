//! From authored scenes to packs. Each kind of component has a file that fills its sections.

mod audio;
mod camera;
mod camera_rig;
mod camera_zone;
mod character;
mod collider;
mod fixed;
mod fly_camera;
mod geometry;
mod hierarchy;
mod input;
mod interaction;
mod light;
mod music;
mod pack;
mod player;
mod portal;
mod project_names;
mod rigid_body;
mod room;
mod roster;
mod scenery;
mod script;
mod settings;
mod spawn_point;
mod spin;
mod ui;
mod viewer;

use greybox_pack::api::API;
use serde_json::{Map, Value};

use self::hierarchy::Hierarchy;
use self::input::Actions;
use self::pack::Sections;
pub use self::pack::describe_pack;
use crate::diagnostic::Diagnostics;
use crate::import::Importer;
use crate::load::{Content, Project, SceneFile};
use crate::lua::Names;
use crate::output::BakedScene;
use crate::texture::TextureSet;

/// One scene on its way to a pack.
struct Bake<'a> {
    project: &'a Project,
    file: &'a SceneFile,
    hierarchy: &'a Hierarchy<'a>,
    ticks_per_second: f32,
    importer: &'a mut Importer,
    diagnostics: &'a mut Diagnostics,
    settings: greybox_pack::scene::Settings,
    sections: Sections,
    /// The strings that records and scripts share.
    names: Names,
    actions: Actions,
    /// What systems carve from the arena, besides the pack and the renderer's share.
    arena_words: usize,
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
    let (mut files, is_viewer) = match &project.content {
        Content::Scenes(files) => (files.clone(), false),
        Content::Model(path) => {
            (Vec::from_iter(viewer::scene(path, &mut importer, diagnostics)), true)
        }
    };
    files.iter_mut().for_each(|file| camera_rig::provide_cameras(&mut file.scene));
    let bake = |file| {
        let textures = TextureSet::new(is_viewer);
        scene(project, file, textures, arena_bytes, &mut importer, diagnostics)
    };
    files.iter().filter_map(bake).collect()
}

fn scene(
    project: &Project,
    file: &SceneFile,
    mut textures: TextureSet,
    arena_bytes: usize,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<BakedScene> {
    let hierarchy = Hierarchy::new(file, diagnostics)?;
    let ticks_per_second = project.settings.ticks_per_second() as f32;
    let mut bake = Bake {
        project,
        file,
        hierarchy: &hierarchy,
        ticks_per_second,
        importer,
        diagnostics,
        settings: settings::bake(&file.scene, ticks_per_second),
        sections: Sections { objects: hierarchy.records(), ..Sections::default() },
        names: Names::new(&API),
        actions: Actions::new(&project.settings),
        arena_words: 0,
        report: Map::new(),
    };
    camera::bake(&mut bake);
    fly_camera::bake(&mut bake);
    spin::bake(&mut bake);
    let colliders = collider::bake(&mut bake);
    player::bake(&mut bake);
    spawn_point::bake(&mut bake);
    camera_zone::bake(&mut bake);
    camera_rig::bake(&mut bake);
    camera_zone::hand_over_cameras(&mut bake);
    interaction::bake(&mut bake, &colliders);
    let lights = light::bake(&mut bake);
    let rooms = room::bake(&mut bake);
    portal::bake(&mut bake, &rooms);
    let clips = audio::bake(&mut bake);
    let scenery = scenery::Plan::new(&mut bake, &mut textures, &lights);
    let canvases = ui::Plan::new(&mut bake, &mut textures);

    // Whatever shows a texture has asked for it by now, and can find its place in the sheet.
    let sheet = textures.finish(bake.diagnostics)?;
    let packets = scenery.bake(&mut bake, &sheet, &lights, &rooms)?;
    script::bake(&mut bake)?;
    canvases?.bake(&mut bake, &sheet);
    collider::find_listeners(&mut bake);
    pack::finish(bake, &sheet, &clips, packets, arena_bytes)
}
