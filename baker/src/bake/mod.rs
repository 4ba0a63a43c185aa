//! From authored scenes to packs. Each kind of component has a file that fills its sections.

mod animation;
mod audio;
mod camera;
mod camera_rig;
mod camera_zone;
mod character;
mod collider;
mod fixed;
mod floor_plan;
mod fly_camera;
mod geometry;
mod hierarchy;
mod input;
mod interaction;
mod light;
mod music;
mod navigation;
mod pack;
mod particle;
mod perception;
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
mod stage;
mod ui;
mod viewer;

use greybox_pack::api::API;
use greybox_pack::bytecode::Name;
use serde_json::{Map, Value};

use self::hierarchy::Hierarchy;
use self::input::Actions;
use self::pack::Sections;
pub use self::pack::describe_pack;
use crate::diagnostic::{Diagnostics, Spanned};
use crate::import::Importer;
use crate::load::{Content, Project, SceneFile};
use crate::lua::Names;
use crate::output::BakedScene;
use crate::texture::TextureSet;
use crate::{Cache, Options, report};
use std::collections::BTreeMap;

/// One scene on its way to a pack.
struct Bake<'a> {
    project: &'a Project,
    file: &'a SceneFile,
    hierarchy: &'a Hierarchy<'a>,
    ticks_per_second: f32,
    importer: &'a mut Importer,
    cache: &'a Cache,
    diagnostics: &'a mut Diagnostics,
    settings: greybox_pack::scene::Settings,
    sections: Sections,
    /// The strings that records and scripts share.
    names: Names,
    actions: Actions,
    /// The name of each record in `clips`.
    clip_names: Vec<String>,
    /// The Lua functions that records call, to be checked once the scripts are compiled.
    functions: Vec<Spanned<String>>,
    /// What systems carve from the arena, besides the pack and the renderer's share.
    arena_words: usize,
    /// Figures for the report.
    report: Map<String, Value>,
    /// For each mesh's name, its share of the stored geometry, in triangles.
    mesh_shares: BTreeMap<String, usize>,
    /// The bytes of the `collision_` sections, by what the user would call them.
    collision_ram: Vec<(String, usize)>,
}

impl Bake<'_> {
    fn function_name(&mut self, name: &Spanned<String>) -> Name {
        self.functions.push(name.clone());
        self.names.intern(&name.value)
    }
}

/// Bakes every scene, for a console that has `arena_bytes` of RAM for one. After an error, some
/// may be missing.
pub fn scenes(
    project: &Project,
    arena_bytes: usize,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Vec<BakedScene> {
    let bake = |mut file: SceneFile, mut importer, is_viewer, diagnostics: &mut Diagnostics| {
        (options.progress)(format!("baking the scene \"{}\"", file.name));
        camera_rig::provide_cameras(&mut file.scene);
        animation::provide_renderers(&mut file.scene);
        let textures = TextureSet::new(is_viewer).cached_in(options.cache.clone());
        scene(project, &file, textures, arena_bytes, &mut importer, diagnostics)
    };
    let importer = || Importer::cached_in(options.cache.clone());
    match &project.content {
        Content::Scenes(files) => {
            diagnostics.in_parallel(files, |file, own| bake(file.clone(), importer(), false, own))
        }
        Content::Model(path) => {
            let mut importer = importer();
            let file = viewer::scene(path, &mut importer, diagnostics);
            Vec::from_iter(file.and_then(|file| bake(file, importer, true, diagnostics)))
        }
    }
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
    let cache = textures.cache();
    let ticks_per_second = project.settings.ticks_per_second() as f32;
    let mut bake = Bake {
        project,
        file,
        hierarchy: &hierarchy,
        ticks_per_second,
        importer,
        cache: &cache,
        diagnostics,
        settings: settings::bake(&file.scene, ticks_per_second),
        sections: Sections { objects: hierarchy.records(), ..Sections::default() },
        names: Names::new(&API),
        actions: Actions::new(&project.settings),
        clip_names: Vec::new(),
        functions: Vec::new(),
        arena_words: 0,
        report: Map::new(),
        mesh_shares: BTreeMap::new(),
        collision_ram: Vec::new(),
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
    bake.cached("navigation", |bake| {
        navigation::bake(bake, &colliders);
        Some(())
    });
    perception::bake(&mut bake);
    let lights = light::bake(&mut bake);
    let rooms = room::bake(&mut bake);
    portal::bake(&mut bake, &rooms);
    let clips = audio::bake(&mut bake);
    let canvases = ui::Plan::new(&mut bake, &mut textures);
    let bodies = animation::bake(&mut bake, canvases.as_ref());
    let particles = particle::Plan::new(&mut bake, &mut textures);
    let scenery = scenery::Plan::new(&mut bake, &mut textures, &lights, bodies);

    // Whatever shows a texture has asked for it by now, and can find its place in the sheet.
    let pictures = textures.pictures();
    let sheet = textures.finish(bake.diagnostics)?;
    let mut packets = scenery.bake(&mut bake, &sheet, &lights, &rooms)?;
    packets.add_unculled(particles.bake(&mut bake, &sheet)?);
    script::bake(&mut bake)?;
    canvases?.bake(&mut bake, &sheet);
    collider::find_listeners(&mut bake);
    let plan = floor_plan::draw(&bake, &colliders, &rooms);
    let exhibits = plan.html() + &report::textures(&sheet, &pictures);
    pack::finish(bake, &sheet, &clips, packets, arena_bytes).map(|it| BakedScene { exhibits, ..it })
}
