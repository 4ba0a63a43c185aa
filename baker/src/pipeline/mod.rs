//! From authored scenes to packs. Each kind of component has a file that fills its sections.

mod floor_plan;
mod pack;
mod stage;
mod viewer;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;
use greybox_pack::api::API;
use greybox_pack::bytecode::Name;
use greybox_pack::scene::Header;
use serde_json::{Map, Value};

use self::pack::Sections;
pub use self::pack::describe_pack;
use crate::diagnostic::{Diagnostics, Spanned};
use crate::document::{Content, Project, SceneFile};
use crate::fit::{Attempt, Economy, Ledger, Savings};
use crate::import::{Importer, Picture};
use crate::lua::Names;
use crate::output::BakedScene;
use crate::scene::hierarchy::Hierarchy;
use crate::scene::input::Actions;
use crate::texture::{Sheet, TextureSet};
use crate::{Cache, Options, report};

/// One scene on its way to a pack.
struct Bake<'a> {
    project: &'a Project,
    file: &'a SceneFile,
    hierarchy: &'a Hierarchy<'a>,
    survey: &'a script::Survey,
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
    /// What systems carve from the arena, besides the pack, the Lua heap and the renderer's share.
    arena_words: usize,
    /// Figures for the report.
    report: Map<String, Value>,
    /// For each mesh's name, its share of the stored geometry, in triangles.
    mesh_shares: BTreeMap<String, usize>,
    ledger: Ledger,
    economy: Economy,
    savings: Savings,
}

impl Bake<'_> {
    fn function_name(&mut self, name: &Spanned<String>) -> Name {
        self.functions.push(name.clone());
        self.names.intern(&name.value)
    }

    /// Tells the user of something that the baker has decided.
    fn chose(&mut self, what: String) {
        if let Value::Array(choices) = self.report.entry("choices").or_insert(Value::Array(vec![]))
        {
            choices.push(what.into());
        }
    }

    fn resident_bytes(&self) -> usize {
        4 * (Header::new(self.settings, &self.sections).resident_words() + self.arena_words)
    }

    /// Puts what has been added since the last charge down to `user`, and gives its size.
    fn charge(&mut self, user: &str) -> usize {
        self.charge_shares(&[(user.into(), 1)])
    }

    fn charge_shares(&mut self, shares: &[(String, usize)]) -> usize {
        self.ledger.charge(self.resident_bytes(), shares)
    }

    /// A copy to go on with in one way, which leaves this one to go on in another.
    fn fork<'b>(&'b mut self, economy: Economy, diagnostics: &'b mut Diagnostics) -> Bake<'b> {
        Bake {
            importer: self.importer,
            diagnostics,
            sections: Sections::from_bytes(self.sections.bytes().into_iter()),
            names: self.names.clone(),
            actions: self.actions.clone(),
            clip_names: self.clip_names.clone(),
            functions: self.functions.clone(),
            report: self.report.clone(),
            mesh_shares: self.mesh_shares.clone(),
            ledger: self.ledger.clone(),
            economy,
            ..*self
        }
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
        let textures = || TextureSet::new(is_viewer).cached_in(options.cache.clone());
        scene(project, &file, &textures, arena_bytes, &mut importer, diagnostics)
    };
    let importer = || Importer::cached_in(options.cache.clone());
    match &project.content {
        Content::Scenes(files) => diagnostics.in_parallel(files, |file, own| {
            own.take(fit::check_objects(file, arena_bytes))?;
            bake(file.clone(), importer(), false, own)
        }),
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
    textures: &dyn Fn() -> TextureSet,
    arena_bytes: usize,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<BakedScene> {
    let hierarchy = Hierarchy::new(file, diagnostics)?;
    let cache = textures().cache();
    let ticks_per_second = project.settings.ticks_per_second() as f32;
    let survey = script::survey(&project.folder, &hierarchy);
    let mut bake = Bake {
        project,
        file,
        hierarchy: &hierarchy,
        survey: &survey,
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
        ledger: Ledger::default(),
        economy: Economy::NONE,
        savings: Savings::default(),
    };
    camera::bake(&mut bake);
    fly_camera::bake(&mut bake);
    spin::bake(&mut bake);
    let objects = format!("the scene's {} objects", hierarchy.entries().len());
    bake.charge(&objects);
    let colliders = collider::bake(&mut bake);
    bake.charge(collider::SHAPES);
    player::bake(&mut bake);
    spawn_point::bake(&mut bake);
    camera_zone::bake(&mut bake);
    camera_rig::bake(&mut bake);
    camera_zone::hand_over_cameras(&mut bake);
    interaction::bake(&mut bake, &colliders);
    bake.charge(&objects);
    bake.cached("navigation", |bake| {
        navigation::bake(bake, &colliders);
        Some(())
    });
    bake.charge("the nav_mesh_surface and its agents");
    perception::bake(&mut bake);
    bake.charge("what each perceiver remembers of each perceivable");
    let lights = light::bake(&mut bake);
    let rooms = room::bake(&mut bake);
    portal::bake(&mut bake, &rooms);
    let sounds = audio::bake(&mut bake);
    bake.charge(&objects);
    let (bytes, ledger) = (bake.resident_bytes(), &bake.ledger);
    bake.diagnostics.take(fit::check_room(file, ledger, bytes, arena_bytes))?;

    let basis = Basis { colliders, lights, rooms, sounds, arena_bytes };
    let mut reports = Diagnostics::default();
    let draft = fit::search(|economy| {
        let (has_errors, mut own) = (bake.diagnostics.has_errors(), Diagnostics::default());
        let attempt = attempt(bake.fork(economy, &mut own), &basis, textures());
        let has_errors = has_errors || own.has_errors();
        // The importer warns only in the first attempt that reads a file.
        reports.append(own);
        attempt.map(|it| Attempt { has_errors, ..it })
    });
    bake.diagnostics.append(reports);
    let Draft { scene, plan, sheet, pictures } = draft?;
    Some(BakedScene { exhibits: plan.html() + &report::textures(&sheet, &pictures), ..scene })
}

/// What every attempt to fit a scene starts from.
struct Basis {
    colliders: Vec<collider::Placed>,
    lights: light::Lights,
    rooms: room::Rooms,
    /// What goes into sound RAM.
    sounds: Vec<u8>,
    arena_bytes: usize,
}

/// A scene, and what the pictures of its report are made from.
struct Draft {
    scene: BakedScene,
    plan: report::FloorPlan,
    sheet: Sheet,
    pictures: Vec<(Arc<Picture>, UVec2)>,
}

/// Bakes all that depends on the scene's economy.
fn attempt(mut bake: Bake, basis: &Basis, mut textures: TextureSet) -> Option<Attempt<Draft>> {
    let Basis { colliders, lights, rooms, sounds, arena_bytes } = basis;
    let canvases = ui::Plan::new(&mut bake, &mut textures);
    let bodies = animation::bake(&mut bake, canvases.as_ref());
    let particles = particle::Plan::new(&mut bake, &mut textures);
    let scenery = scenery::Plan::new(&mut bake, &mut textures, lights, bodies);

    // Whatever shows a texture has asked for it by now, and can find its place in the sheet.
    let pictures = textures.pictures();
    let sheet = textures.finish(bake.diagnostics)?;
    let mut packets = scenery.bake(&mut bake, &sheet, lights, rooms)?;
    // Meshes are merged before they are stored, so each gets its share by triangles.
    let mesh = |(name, &count)| (format!("the mesh {name} ({count} triangles)"), count);
    bake.savings.mesh_bytes =
        bake.charge_shares(&Vec::from_iter(bake.mesh_shares.iter().map(mesh)));
    bake.charge("the sky and shadows");
    packets.add_unculled(particles.bake(&mut bake, &sheet)?);
    bake.charge("particles (\"particle_pool\")");
    let heap = script::bake(&mut bake)?;
    canvases?.bake(&mut bake, &sheet);
    bake.charge("the canvases, with their fonts and strings");
    collider::find_listeners(&mut bake);
    let (plan, savings) = (floor_plan::draw(&bake, colliders, rooms), bake.savings);
    let (scene, spare) = pack::finish(bake, &sheet, sounds, packets, heap, *arena_bytes)?;
    let result = Draft { scene, plan, sheet, pictures };
    Some(Attempt { result, spare, savings, has_errors: false })
}
