//! From mesh renderers, lights, rooms, shadows and the sky to what the console draws.

mod arrival;
mod blob_shadow;
mod budget;
mod chunk;
mod coloring;
mod draw;
mod exposure;
mod extent;
pub(crate) mod fields;
mod ground;
mod hiding;
mod instance;
mod light;
mod look;
mod material;
mod mix;
mod nodes;
mod order;
mod placed;
mod portal;
mod reduction;
mod renderer;
mod room;
mod settings;
mod sky;
mod source;
mod statics;
mod steady_light;
mod surroundings;
mod vast;
mod view_distance;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use bytemuck::Zeroable;
use greybox_pack::ObjectId;
use greybox_pack::math::Rgb;
use greybox_render::limits::DRAWS;
use greybox_render::records::light::{DirectionalLight, PointLight};
use greybox_render::records::room::Sight;
use greybox_render::records::settings::Settings;
use greybox_render::records::{ScenerySections, Upload, render_words};
use serde::Serialize;

use self::budget::{Budgets, Losses};
use self::draw::Drawn;
pub(crate) use self::extent::drawn_bounds;
use self::fields::MeshRenderer;
use self::light::Lights;
use self::look::Style;
use self::placed::Placed;
use self::portal::Portals;
pub(crate) use self::portal::outline_portals;
pub(crate) use self::room::Rooms;
use self::source::{Part, Sources};
use self::surroundings::Surroundings;
use self::view_distance::Outlook;
use crate::cache::Hashed;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::features::scripting::Survey;
use crate::fit::{Economy, Ledger, Merging, PacketNeed, Savings};
use crate::fixed;
use crate::geometry::{Armature, MorphTable};
use crate::import::{Importer, Model};
use crate::scene::Context;
use crate::scene::hierarchy::{Entry, Hierarchy};
use crate::storage::{Growing, total_bytes};
use crate::texture::{Sheet, TextureSet, VramRect};

/// What an object with a skeleton draws.
pub(crate) struct Body {
    /// Its vertices' bones are the model's nodes.
    pub model: Arc<Model>,
    /// An index into the pack's skeletons.
    pub skeleton: usize,
    pub armature: Arc<Hashed<Armature>>,
    pub morphs: Arc<Hashed<MorphTable>>,
}

pub(crate) type Bodies = HashMap<ObjectId, Body>;

/// What the other features do that changes how the scenery is baked.
pub(crate) struct Influences<'a> {
    pub scripts: &'a Survey,
    /// The objects that cues enable and disable.
    pub switched: &'a [ObjectId],
    /// Whether fog hides all that they draw.
    pub all_receive_fog: bool,
}

pub(crate) struct Scenery {
    pub sections: ScenerySections<Growing>,
    /// Without the size of the packet buffers, which depends on the RAM that is left.
    pub settings: Settings,
    /// The RAM that the renderer takes besides the sections and the packet buffers.
    pub work_bytes: usize,
    /// The lights, rooms and portals are not in it: they count as objects.
    pub ram: Ledger,
    pub packets: PacketNeed,
    /// What it could do without.
    pub savings: Savings,
    /// What the baker has decided, for the user.
    pub choice: Option<String>,
    pub figures: Figures,
    pub rooms: Rooms,
}

#[derive(Serialize)]
pub(crate) struct Figures {
    #[serde(flatten)]
    losses: Losses,
    triangles: Triangles,
    /// In metres.
    view_distance: f32,
}

/// At the finest level: of every look, and of every mesh.
#[derive(Serialize)]
struct Triangles {
    placed: usize,
    stored: usize,
}

/// The scene's lights, rooms and mesh renderers, with models imported and textures asked for.
pub(crate) struct Plan<'a> {
    lights: Lights,
    directional_lights: Vec<DirectionalLight>,
    point_lights: Vec<PointLight>,
    rooms: Rooms,
    portals: Portals,
    sources: Sources,
    budgets: Budgets,
    bodies: &'a Bodies,
    /// Each with the index of its source.
    renderers: Vec<(&'a Entry<'a>, &'a MeshRenderer, usize)>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(
        context: Context<'a>,
        bodies: &'a Bodies,
        scripts: &Survey,
        economy: Economy,
        importer: &mut Importer,
        textures: &mut TextureSet,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let hierarchy = context.hierarchy;
        let (lights, directional_lights, point_lights) = light::bake(hierarchy, diagnostics);
        let rooms = room::volumes(hierarchy, diagnostics);
        let portals = portal::bake(hierarchy, &rooms, diagnostics);
        arrival::warn_of_unreached(&rooms, &portals, hierarchy, scripts, diagnostics);
        let (mut sources, mut renderers) = (Sources::default(), Vec::new());
        // The scene gets only those that are still shown once meshes are reduced.
        let mut wanted = TextureSet::default();
        for (entry, renderer) in hierarchy.with(|it| &it.mesh_renderer) {
            if let Some(model) =
                source::model(renderer, bodies.get(&entry.id), importer, diagnostics)
                && let Some(source) =
                    sources.add(renderer, model, &lights, importer, &mut wanted, diagnostics)
            {
                sources.weigh(source, entry, hierarchy);
                renderers.push((entry, &renderer.value, source));
            }
        }
        let uses: Vec<_> = renderers.iter().map(|&(entry, _, source)| (entry, source)).collect();
        sources.drop_hidden_backs(&uses, bodies, context);
        let mut budgets = Budgets::new(&sources, economy.most_triangles, context.cache);
        if !budgets.are_met() {
            let statics = uses.iter().filter(|it| it.0.is_static);
            let statics = statics.map(|&(it, source)| {
                (it, sources.all[source].bounds().transformed(it.transform()))
            });
            let is_steady = steady_light::is_steady(
                hierarchy,
                scripts,
                &hiding::ever_hidden(hierarchy, scripts, &[]),
            );
            let around = Surroundings {
                hierarchy,
                bodies,
                lights: &lights,
                is_steady,
                statics: statics.collect(),
            };
            let spare_bytes = TextureSet::spare_bytes([textures, &wanted]);
            budgets.reduce_by_pictures(
                &mut sources,
                &uses,
                &around,
                (&mut wanted, spare_bytes),
                context.cache,
            );
        }
        let shown = sources.all.iter().flat_map(|it| it.triangles()).map(|it| it.tag.finish);
        sources.materials.hand_over(shown, &wanted, textures);
        Self {
            lights,
            directional_lights,
            point_lights,
            rooms,
            portals,
            sources,
            budgets,
            bodies,
            renderers,
        }
    }

    /// `None` means that an error has been reported.
    pub(crate) fn bake(
        mut self,
        context: Context,
        influences: &Influences,
        sheet: &Sheet,
        economy: Economy,
        diagnostics: &mut Diagnostics,
    ) -> Option<Scenery> {
        let Context { hierarchy, cache, .. } = context;
        let (scene, survey) = (&context.file.scene, influences.scripts);
        let finishes = Hashed::new(self.sources.materials.finishes(sheet));
        let (triangles, losses) = self.budgets.meet(&mut self.sources, &finishes, cache);
        let parts = self.sources.hashed_parts();
        let hidden = hiding::ever_hidden(hierarchy, survey, influences.switched);
        let mut placed = self.place(hierarchy, &parts, &hidden, diagnostics);
        let most_merged = instance::most_merged(&placed, economy.merging);
        let leaner_merging = [Merging::Simple, Merging::Few]
            .into_iter()
            .filter(|&it| it > economy.merging)
            .find(|&it| instance::most_merged(&placed, it) < most_merged);
        if steady_light::is_steady(hierarchy, survey, &hidden) {
            steady_light::bake_in(&mut placed, most_merged);
        }

        let mut settings = settings::written(scene, context.ticks_per_second);
        settings.far =
            fixed::number(view_distance::choose(context, survey, influences.all_receive_fog));
        let style = Style {
            finishes: &finishes,
            daylight: &self.lights.daylight,
            outlook: Outlook {
                distance: settings.far.to_num(),
                has_budget: settings.detail_budget != u32::MAX,
            },
            haze: settings.fog.is_on() && settings.fog.color != Rgb::BLACK,
        };
        let dome = scene.sky.as_ref().filter(|sky| sky::needs_dome(sky, survey));
        if let (Some(plain), None) = (&scene.sky, dome) {
            settings.background = fixed::color(plain.horizon.0);
        }
        let (lights, rooms, bodies) = (&self.lights, &self.rooms, self.bodies);
        let input =
            draw::Input { placed: &placed, style, lights, rooms, bodies, dome, most_merged };
        let Drawn { sections: drawn, room_nodes, outdoor_nodes, unit_bits, tally } =
            draw::bake(context, &input, diagnostics)?;
        settings.world_unit_bits = unit_bits;
        settings.outdoor_nodes = outdoor_nodes;
        let draws = drawn.instances.len() + drawn.renderers.len() + drawn.blob_shadows.len();
        diagnostics.take(check_draws(draws).map_err(|error| error.in_file(&context.file.path)));

        // Meshes are merged before they are stored, so each gets its share by triangles.
        let (mut ram, mesh_bytes) = (Ledger::default(), total_bytes(drawn.bytes()));
        ram.add_shares(mesh_bytes, &self.mesh_shares());
        ram.add_rest("the sky and shadows", mesh_bytes);
        let (uploads, work_bytes) = (uploads(sheet), 4 * render_words(&settings, draws));
        ram.add("the renderer's tables", size_of_val(&*uploads) + work_bytes);
        let Portals { portals, doorways, ways_out } = self.portals;
        Some(Scenery {
            sections: ScenerySections {
                directional_lights: self.directional_lights,
                point_lights: self.point_lights,
                rooms: self.rooms.records(&ways_out, &room_nodes),
                room_sights: vec![Zeroable::zeroed(); ways_out.len()],
                openings: vec![Sight::default(); portals.len()],
                doorways,
                portals,
                uploads,
                ..drawn
            },
            settings,
            work_bytes,
            ram,
            packets: tally.packets,
            savings: Savings { leaner_merging, mesh_bytes, triangles, ..Savings::default() },
            choice: losses.describe(),
            figures: Figures {
                losses,
                triangles: Triangles { placed: tally.placed, stored: tally.stored },
                view_distance: settings.far.to_num(),
            },
            rooms: self.rooms,
        })
    }

    /// `parts` are by source, and `hidden` is by object.
    fn place<'p>(
        &self,
        hierarchy: &Hierarchy,
        parts: &'p [Vec<Hashed<&'p Part>>],
        hidden: &[bool],
        diagnostics: &mut Diagnostics,
    ) -> Vec<Placed<'p>> {
        let mut placed = Vec::new();
        for &(entry, renderer, source) in &self.renderers {
            let room = renderer.renderer_room.as_ref();
            let room = room.and_then(|it| diagnostics.take(self.rooms.find(hierarchy, it)));
            let can_hide = hidden[entry.id.index()];
            placed.extend(
                parts[source].iter().map(|part| Placed::new(entry, renderer, part, room, can_hide)),
            );
        }
        placed
    }

    /// What the report calls each mesh, and its triangles.
    fn mesh_shares(&self) -> Vec<(String, usize)> {
        let (mut triangles, mut seen) = (BTreeMap::<_, usize>::new(), HashSet::new());
        for &(_, renderer, source) in self.renderers.iter().filter(|it| seen.insert(it.2)) {
            *triangles.entry(renderer.mesh.name()).or_default() += self.sources.triangles(source);
        }
        let share = |(name, count)| (format!("the mesh {name} ({count} triangles)"), count);
        triangles.into_iter().map(share).collect()
    }
}

fn uploads(sheet: &Sheet) -> Vec<Upload> {
    let record = |VramRect { x, y, width, height }| Upload {
        x: x as u16,
        y: y as u16,
        width: width as u16,
        height: height as u16,
    };
    sheet.uploads.iter().map(|upload| record(upload.rect)).collect()
}

fn check_draws(draws: usize) -> Result<(), Diagnostic> {
    if draws <= DRAWS {
        return Ok(());
    }
    Err(Diagnostic::error(format!("the scene has {draws} things to draw, and the most is {DRAWS}"))
        .cure("split it into several scenes"))
}
