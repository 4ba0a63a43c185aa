//! From written scenes to packs: each feature's step in turn, given what it reads.

mod finish;
mod pack;
mod viewer;

use std::cell::OnceCell;
use std::sync::Arc;

use bytemuck::cast_slice;
use glam::UVec2;
use greybox_animation::records::AnimationSections;
use greybox_game::api::API;
use greybox_game::pack::Sections;
use greybox_scene::records::SceneSections;
use serde::Serialize;

use self::finish::{Parts, finish};
use self::pack::Overfull;
pub use self::pack::describe_pack;
use crate::Options;
use crate::cache::{Cache, Digest};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::{Content, Project, SceneFile};
use crate::features::{
    animation, audio, motion, navigation, particles, perception, physics, players, saves, scenery,
    scripting, timelines, ui,
};
use crate::fit::{self, Attempt, Economy, Ledger, Savings};
use crate::import::{Importer, Picture};
use crate::link::{self, Uses};
use crate::lua::Names;
use crate::output::BakedScene;
use crate::report::{self, FloorPlan};
use crate::scene::hierarchy::Hierarchy;
use crate::scene::{self, Actions, Context};
use crate::storage::{Growing, total_bytes};
use crate::texture::{Sheet, TextureSet};

/// The RAM that a scene has beside the code that these uses call for.
pub type ArenaBytes<'a> = dyn Fn(&Uses) -> usize + Sync + 'a;

/// Bakes every scene, each to fit beside its own code. After an error, some may be missing.
pub fn scenes(
    project: &Project,
    arena_bytes: &ArenaBytes,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Vec<BakedScene> {
    let importer = || Importer::cached_in(options.cache.clone());
    let files = match &project.content {
        Content::Scenes(files) => {
            let most_bytes = arena_bytes(&Uses::default());
            diagnostics.in_parallel(files, |file, own| {
                own.take(fit::check_objects(file, most_bytes))?;
                Some(with_implied_components(file.clone(), own))
            })
        }
        Content::Model(path) => {
            let mut importer = importer();
            let baked = viewer::scene(path, &mut importer, diagnostics).and_then(|file| {
                let file = with_implied_components(file, diagnostics);
                let scene = Surveyed::new(project, &file, diagnostics)?;
                let of_game = link::uses_of_game(&project.settings, options, []);
                let arena_bytes = |uses: &Uses| arena_bytes(&uses.and(&of_game));
                bake_scene(project, &scene, &arena_bytes, options, &mut importer, diagnostics)
            });
            return Vec::from_iter(baked);
        }
    };

    // Some code is in every scene if any needs it, so all are surveyed before one is sized.
    let mut scenes = diagnostics.in_parallel(&files, |file, own| Surveyed::new(project, file, own));
    scripting::share_functions(scenes.iter_mut().map(|it| &mut it.survey).collect());
    let named: Uses = scenes.iter().flat_map(|it| &it.survey.api_globals).copied().collect();
    let of_game = link::uses_of_game(&project.settings, options, [&named]);
    let arena_bytes = |uses: &Uses| arena_bytes(&uses.and(&of_game));
    diagnostics.in_parallel(&scenes, |scene, own| {
        bake_scene(project, scene, &arena_bytes, options, &mut importer(), own)
    })
}

/// Some components bring others with them.
fn with_implied_components(written: SceneFile, diagnostics: &mut Diagnostics) -> SceneFile {
    let scene = crate::document::with_bodies_joined(written.scene, diagnostics);
    let scene = animation::with_renderers(players::with_cameras(scene));
    SceneFile { scene, ..written }
}

/// A scene whose objects and scripts have been read.
struct Surveyed<'a> {
    file: &'a SceneFile,
    hierarchy: Hierarchy<'a>,
    survey: scripting::Survey,
}

impl<'a> Surveyed<'a> {
    fn new(project: &Project, file: &'a SceneFile, diagnostics: &mut Diagnostics) -> Option<Self> {
        let hierarchy = Hierarchy::new(file, diagnostics)?;
        let survey = scripting::survey(&project.folder, &hierarchy);
        Some(Self { file, hierarchy, survey })
    }
}

fn bake_scene(
    project: &Project,
    Surveyed { file, hierarchy, survey }: &Surveyed,
    arena_bytes: &ArenaBytes,
    options: &Options,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<BakedScene> {
    (options.progress)(format!("baking the scene \"{}\"", file.name));
    let context = Context {
        project,
        file,
        hierarchy,
        objects: &hierarchy.records(),
        actions: &Actions::new(&project.settings),
        ticks_per_second: project.settings.ticks_per_second() as f32,
        cache: &options.cache,
    };
    let basis = bake_basis(context, survey, importer, diagnostics);
    let bytes = pack::resident_bytes(&basis.sections);
    diagnostics.take(fit::check_room(
        file,
        with_objects(basis.ram.clone(), bytes, context),
        bytes,
        arena_bytes(&link::uses_of_sections(&basis.sections)),
    ))?;

    let is_viewer = matches!(project.content, Content::Model(_));
    let draft = fit::search(|economy| {
        let textures = TextureSet::new(is_viewer).cached_in(options.cache.clone());
        let attempt =
            attempt(context, &basis, economy, arena_bytes, textures, importer, diagnostics)?;
        Some(Attempt { has_errors: diagnostics.has_errors(), ..attempt })
    })?;

    let mut plan = FloorPlan::default();
    draft.rooms.outline(hierarchy, &mut plan);
    navigation::outline(&basis.sections.navigation, hierarchy, &mut plan);
    physics::outline(&basis.colliders, hierarchy, &mut plan);
    scenery::outline_portals(hierarchy, &mut plan);
    let exhibits = plan.html() + &texture_exhibits(&draft, context.cache);
    Some(BakedScene { exhibits, ..draft.scene })
}

/// What every attempt to fit a scene in RAM starts from.
struct Basis<'a> {
    /// Those of the features in [`bake_basis`].
    sections: Sections<Growing>,
    ram: Ledger,
    /// The strings that records and scripts share, so far.
    names: Names,
    survey: &'a scripting::Survey,
    colliders: Vec<physics::Placed>,
    prompts: players::Prompts,
    navigation: Option<navigation::Figures>,
    audio: audio::Audio,
    named_clips: animation::NamedClips,
    /// Found in the first attempt, since it takes playing the scene.
    heap: OnceCell<fit::HeapNeed>,
}

/// Bakes all that is the same however little RAM there is.
fn bake_basis<'a>(
    context: Context,
    survey: &'a scripting::Survey,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Basis<'a> {
    let Context { project, hierarchy, .. } = context;
    let mut names = Names::new(&API);
    let physics = physics::bake(context, survey, importer, &mut names, diagnostics);
    let players =
        players::bake(context, &physics.colliders, survey, importer, &mut names, diagnostics);
    let cameras = scene::cameras(context, &players.lent_cameras, diagnostics);
    let (sleepers, viewers) = scene::sleepers(context, players.sections.players.len());
    let navigation = navigation::bake(context, &physics.colliders, diagnostics);
    let perception = perception::bake(context, importer, diagnostics);
    let (audio_sections, audio) = audio::bake(context, &importer.sounds, diagnostics);
    saves::check(project, survey, diagnostics);
    Basis {
        sections: Sections {
            scene: SceneSections {
                objects: context.objects.to_vec(),
                cameras,
                sleepers,
                viewers,
                ..Default::default()
            },
            motion: motion::bake(context),
            physics: physics.sections,
            players: players.sections,
            navigation: navigation.sections,
            perception: perception.sections,
            audio: audio_sections,
            ..Sections::default()
        },
        ram: Ledger::sum([&physics.ram, &navigation.ram, &perception.ram]),
        named_clips: animation::NamedClips::of_scene(
            hierarchy,
            survey,
            timelines::clip_names(hierarchy),
        ),
        names,
        survey,
        colliders: physics.colliders,
        prompts: players.prompts,
        navigation: navigation.figures,
        audio,
        heap: OnceCell::new(),
    }
}

/// A scene, and what the pictures of its report are made from.
struct Draft {
    scene: BakedScene,
    rooms: scenery::Rooms,
    sheet: Sheet,
    pictures: Vec<(Arc<Picture>, UVec2)>,
}

/// The features' figures in the report. Those that a scene does not have are left out.
#[derive(Serialize)]
struct Figures<'a> {
    navigation: &'a Option<navigation::Figures>,
    animation: Option<animation::Figures>,
    #[serde(flatten)]
    scenery: scenery::Figures,
    particles: Option<particles::Figures>,
    ui: Option<ui::Figures>,
}

/// Bakes the rest of the scene, doing without what `economy` says.
fn attempt(
    context: Context,
    basis: &Basis,
    economy: Economy,
    arena_bytes: &ArenaBytes,
    mut textures: TextureSet,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<Attempt<Draft>> {
    let (hierarchy, survey) = (context.hierarchy, basis.survey);
    let (mut names, mut keys) = (basis.names.clone(), animation::Keys::default());

    // Whatever shows a texture asks for it, and later finds its place in the sheet.
    let cues = timelines::canvas_cues(hierarchy);
    let users = ui::Users { scripts: survey, prompts: &basis.prompts, cues: &cues };
    let ui = ui::Plan::new(context, users, importer, &mut textures, &mut names, diagnostics);
    let animation = animation::bake(
        context,
        &basis.named_clips,
        economy.named_clips_only,
        importer,
        &mut names,
        &mut keys,
        diagnostics,
    );
    let timelines =
        timelines::bake(context, &animation, ui.as_ref(), &mut names, &mut keys, diagnostics);
    let particles =
        particles::Plan::new(hierarchy, survey, importer, &mut textures, &mut names, diagnostics);
    let scenery = scenery::Plan::new(
        context,
        &animation.bodies,
        survey,
        economy,
        importer,
        &mut textures,
        diagnostics,
    );
    let pictures = textures.pictures();
    let sheet = textures.finish(diagnostics)?;

    let influences = scenery::Influences {
        scripts: survey,
        switched: &timelines.switched,
        all_receive_fog: particles::all_receive_fog(hierarchy),
    };
    let scenery = scenery.bake(context, &influences, &sheet, economy, diagnostics)?;
    let particles = particles.bake(context, &sheet, &timelines.thrown, diagnostics)?;
    let roster = scene::roster(context, &scripting::behaviour_runs(hierarchy), &mut names);

    // Scripts come last, because their program holds the names that all other records use.
    let calls = [animation.calls.as_slice(), &timelines.calls].concat();
    let known_names = |type_name: &str| {
        audio::known_names(context, type_name)
            .or_else(|| players::known_names(context, type_name))
            .or_else(|| animation.known_names(context, type_name))
    };
    let scripts = scripting::bake(context, survey, names, calls, &known_names, diagnostics)?;
    let ui = ui?.bake(&sheet);

    let mut ram = Ledger::sum([
        &basis.ram,
        &scenery.ram,
        &animation.ram,
        &timelines.ram,
        &particles.ram,
        &scripts.ram,
        &ui.ram,
    ]);
    ram.add("the objects' names and tags", total_bytes(roster.bytes()));
    let earlier = Sections::<Growing>::from_bytes(basis.sections.bytes().into_iter());
    let sections = Sections {
        scene: SceneSections {
            objects: earlier.scene.objects,
            cameras: earlier.scene.cameras,
            sleepers: earlier.scene.sleepers,
            viewers: earlier.scene.viewers,
            ..roster
        },
        scenery: scenery.sections,
        animation: AnimationSections { keys: keys.records, ..animation.sections },
        timelines: timelines.sections,
        particles: particles.sections,
        scripting: scripts.sections,
        ui: ui.sections,
        ..earlier
    };
    diagnostics.take(check_counts(&sections).map_err(|error| error.in_file(&context.file.path)))?;
    let work_bytes = scenery.work_bytes + ui.work_bytes;
    let uses = link::uses_of_sections(&sections).and(&scripts.uses);
    let heap = *basis.heap.get_or_init(|| {
        if sections.scripting.behaviours.is_empty() || diagnostics.has_errors() {
            return scripts.heap;
        }
        let pack = pack::write(scenery.settings, &sections, &[]);
        fit::rehearsed_heap(context, scripts.heap, &pack, diagnostics)
    });
    let parts = Parts {
        settings: scenery.settings,
        sheet: &sheet,
        audio: &basis.audio,
        work_bytes,
        ram: with_objects(ram, pack::resident_bytes(&sections) + work_bytes, context),
        heap,
        packets: scenery.packets.with_unculled(particles.packet_bytes),
        is_simplified: scenery.savings.triangles.are_reduced(),
        choices: animation.choices.into_iter().chain(scenery.choice).collect(),
        figures: Figures {
            navigation: &basis.navigation,
            animation: animation::figures(&sections.animation),
            scenery: scenery.figures,
            particles: particles.figures,
            ui: ui.figures,
        },
        sections,
    };
    let (scene, spare) = finish(context, parts, arena_bytes(&uses));
    let scene = BakedScene { uses, ..scene };
    let savings = Savings { unnamed_clip_bytes: animation.unnamed_clip_bytes, ..scenery.savings };
    let result = Draft { scene, rooms: scenery.rooms, sheet, pictures };
    Some(Attempt { result, spare, savings, has_errors: false })
}

fn texture_exhibits(Draft { sheet, pictures, .. }: &Draft, cache: &Cache) -> String {
    let sources = pictures.iter().map(|(picture, cells)| (picture.digest, cells.to_array()));
    let input = (Digest::of(sheet), Vec::from_iter(sources));
    cache.get("pictures of the textures", input, || report::textures(sheet, pictures))
}

/// The ledger with all of `total` bytes in it. What no feature has claimed counts as the objects'.
fn with_objects(mut ram: Ledger, total: usize, context: Context) -> Ledger {
    ram.add_rest(&format!("the scene's {} objects", context.objects.len()), total);
    ram
}

fn check_counts(sections: &Sections<Growing>) -> Result<(), Diagnostic> {
    // These are indexed by more than 16 bits, or not at all.
    let unbounded = [
        cast_slice(&sections.scenery.geometry),
        cast_slice(&sections.scenery.morph_offsets),
        cast_slice(&sections.animation.motion),
        cast_slice(&sections.particles.stages),
        cast_slice(&sections.scripting.program),
        cast_slice(&sections.scripting.properties),
        cast_slice(&sections.ui.canvases),
    ];
    match Overfull::find(sections).find(|it| !it.is_among(unbounded)) {
        None => Ok(()),
        Some(it) if it.is_among(sections.navigation.bytes()) => {
            Err(it.error().cure(navigation::FEWER_RECORDS))
        }
        Some(it) => Err(it.error()),
    }
}
