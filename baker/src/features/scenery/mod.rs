//! From mesh renderers, shadows and the sky to what the console draws.

mod blob_shadow;
mod chunk;
mod coloring;
mod exposure;
pub(crate) mod fields;
mod ground;
mod hiding;
mod instance;
mod light;
mod look;
mod material;
mod nodes;
mod order;
mod portal;
mod renderer;
mod room;
mod settings;
mod sky;
mod source;
mod steady_light;
mod vast;
mod view_distance;

use std::collections::{HashMap, HashSet};

use greybox_pack::math::Rgb;
use greybox_pack::room::RoomId;
use serde_json::json;

use self::fields::{Billboard, MeshRenderer};
use self::ground::Ground;
use self::instance::Instancer;
use self::light::Lights;
use self::look::{Lighting, Looks};
use self::material::Materials;
use self::nodes::Leaf;
use self::room::Rooms;
use self::source::{Part, Sources};
use self::view_distance::Outlook;
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::Sky;
use crate::features::animation::{Bodies, Body};
use crate::fit::Merging;
use crate::geometry::{self, Bounds, Encoder, Triangle};
use crate::pipeline::Bake;
use crate::scene::hierarchy::Entry;
use crate::texture::{Sheet, TextureSet};

/// The scene's mesh renderers, with their models imported and their textures asked for.
pub struct Plan<'a> {
    materials: Materials,
    sources: Sources,
    bodies: Bodies,
    /// Each with the index of its source.
    renderers: Vec<(&'a Entry<'a>, &'a Spanned<MeshRenderer>, usize)>,
}

/// One part of a mesh renderer's model, in its place.
struct Placed<'a> {
    entry: &'a Entry<'a>,
    renderer: &'a Spanned<MeshRenderer>,
    part: &'a Part,
    lighting: Lighting,
    /// If its object's animator poses it.
    body: Option<&'a Body>,
    /// In the world, as the scene starts.
    bounds: Bounds,
    /// The room that the user gave it.
    room: Option<RoomId>,
    /// Whether it is ever hidden.
    can_hide: bool,
}

impl Placed<'_> {
    fn moves(&self) -> bool {
        !self.entry.is_static || self.renderer.billboard != Billboard::None
    }

    /// As [`Batch::bias`](greybox_pack::cell::Batch::bias).
    fn bias(&self) -> i16 {
        (-self.renderer.depth_bias * greybox_order::STEPS_PER_METRE).round() as i16
    }

    fn in_world(&self) -> Vec<Triangle> {
        geometry::transformed(&self.part.triangles, self.entry.transform())
    }

    fn too_fine(&self) -> Diagnostic {
        let most = geometry::MOST_ADDED_TRIANGLES;
        Diagnostic::error(format!(
            "with this mesh, the scene would be cut into over {most} triangles"
        ))
        .at(&self.renderer.span)
        .cure("make it smaller or simpler, or repeat its texture less often")
    }
}

/// The packet memory that the scene's meshes take at their finest.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct PacketNeed {
    total: usize,
    largest: usize,
}

impl PacketNeed {
    /// For what always faces the camera.
    pub fn add_unculled(&mut self, bytes: usize) {
        self.total += bytes * 10 / 6;
    }

    /// The size of a packet buffer that serves the scene, and is at most `room` if that will do.
    pub fn buffer_bytes(self, room: usize) -> usize {
        const KIB: usize = 1024;
        // About half of all faces point away, and the console splits those near the camera.
        let wanted = |bytes: usize| bytes * 6 / 10 + 64 * KIB;
        // The GPU takes four video frames to draw 192 KiB of packets.
        let usual = wanted(self.total).min(192 * KIB).max(wanted(self.largest).min(256 * KIB));
        usual.min(room).max(64 * KIB) / KIB * KIB
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        bake: &mut Bake<'a>,
        textures: &mut TextureSet,
        lights: &Lights,
        bodies: Bodies,
    ) -> Self {
        let (mut materials, mut sources) = (Materials::default(), Sources::default());
        let mut renderers = Vec::new();
        for (entry, renderer) in bake.hierarchy.with(|it| &it.mesh_renderer) {
            let model = source::model(renderer, bodies.get(&entry.id), bake);
            let source = model.and_then(|model| {
                sources.add(renderer, model, bake, &mut materials, textures, lights)
            });
            if let Some(source) = source {
                sources.weigh(source, entry, bake);
            }
            renderers.extend(source.map(|source| (entry, renderer, source)));
        }
        let uses: Vec<_> = renderers.iter().map(|&(entry, _, source)| (entry, source)).collect();
        sources.drop_hidden_backs(&uses, &bodies, bake);
        Self { materials, sources, bodies, renderers }
    }

    pub fn bake(
        mut self,
        bake: &mut Bake,
        sheet: &Sheet,
        lights: &Lights,
        rooms: &Rooms,
    ) -> Option<PacketNeed> {
        let finishes = self.materials.finishes(sheet);
        let budgets = self.sources.meet_budgets(&finishes, bake);
        let hidden = hiding::ever_hidden(bake);
        let mut placed = Vec::new();
        for &(entry, renderer, source) in &self.renderers {
            let room = renderer.renderer_room.as_ref();
            let room = room.and_then(|it| bake.diagnostics.take(rooms.find(bake.hierarchy, it)));
            placed.extend(self.sources.parts(source).iter().map(|part| {
                let bounds = part.bounds.transformed(entry.transform());
                let (body, can_hide) = (self.bodies.get(&entry.id), hidden[entry.id.index()]);
                Placed {
                    entry,
                    renderer,
                    part,
                    lighting: part.lighting(),
                    body,
                    bounds,
                    room,
                    can_hide,
                }
            }));
        }
        let mut stored = HashSet::new();
        for Placed { renderer, part, .. } in placed.iter().filter(|it| stored.insert(it.part.id)) {
            *bake.mesh_shares.entry(renderer.mesh.name()).or_default() += part.triangles.len();
        }
        bake.settings.far = super::fixed::number(view_distance::choose(bake));
        let most_merged = instance::most_merged(&placed, bake.economy.merging);
        let leaner = [Merging::Simple, Merging::Few].into_iter();
        bake.savings.leaner_merging = leaner
            .filter(|&it| it > bake.economy.merging)
            .find(|&it| instance::most_merged(&placed, it) < most_merged);
        let is_steady = steady_light::is_steady(bake, &hidden);
        if is_steady {
            steady_light::bake_in(&mut placed, most_merged);
        }
        let sky = sky::dome(bake);
        let inputs = format!(
            "{:?}",
            (&sheet.placements, &hidden, budgets, most_merged, is_steady, sky.is_some())
        );
        bake.cached(&inputs, |bake| draw(bake, &placed, sky, &finishes, lights, rooms, most_merged))
    }
}

fn draw(
    bake: &mut Bake,
    placed: &[Placed],
    sky: Option<&Sky>,
    finishes: &[geometry::Finish],
    lights: &Lights,
    rooms: &Rooms,
    most_merged: usize,
) -> Option<PacketNeed> {
    let (moving, fixed): (Vec<_>, Vec<_>) = placed.iter().partition(|it| it.moves());
    let unit_bits = world_unit_bits(&fixed);
    bake.settings.world_unit_bits = unit_bits;

    let fog = bake.settings.fog;
    let encoder =
        Encoder::new(&mut bake.sections, finishes, fog.is_on() && fog.color != Rgb::BLACK);
    let (action, far) = (vast::action(bake.hierarchy, placed), bake.settings.far.to_num::<f32>());
    let level = fixed.iter().map(|it| it.bounds).fold(action, Bounds::union);
    // Static geometry is seen from within the level, but what moves may go anywhere.
    let distance = far.min(level.size().length());
    let has_budget = bake.settings.detail_budget != u32::MAX;
    let mut looks = Looks::new(encoder, lights, Outlook { distance, has_budget });
    let mut ground = Ground::new(placed);
    let built = statics(&fixed, &mut looks, &mut ground, rooms, action, unit_bits, most_merged);
    let leaves = bake.diagnostics.take(built)?;
    bake.settings.outdoor_nodes = nodes::bake(looks.encoder.sections, &leaves);
    looks.outlook.distance = far;
    renderer::bake(&moving, &mut looks, bake.diagnostics);
    blob_shadow::bake(bake.hierarchy, &mut looks);
    if let Some(sky) = sky {
        sky::bake(sky, &mut looks);
    }

    bake.report.insert("triangles".into(), json!({"placed": looks.placed, "stored": looks.stored}));
    bake.report.insert("view_distance".into(), far.into());
    looks.encoder.finish();
    Some(looks.packets)
}

/// The GTE keeps seams closed out to 64 m at 9 bits, and out to 128 m at 8.
fn world_unit_bits(fixed: &[&Placed]) -> i32 {
    let size =
        fixed.iter().map(|it| it.bounds).reduce(Bounds::union).map_or(0.0, |it| it.size().length());
    if size <= 40.0 { 9 } else { 8 }
}

fn statics(
    fixed: &[&Placed],
    looks: &mut Looks,
    ground: &mut Ground,
    rooms: &Rooms,
    action: Bounds,
    unit_bits: i32,
    most_merged: usize,
) -> Result<Vec<Leaf>, Diagnostic> {
    let mut uses = HashMap::new();
    fixed.iter().for_each(|placed| *uses.entry(placed.part.id).or_insert(0) += 1);
    let (mut merged, mut alone) = (Vec::new(), Vec::new());
    for &placed in fixed {
        match instance::rooms_if_alone(placed, uses[&placed.part.id], most_merged, rooms) {
            Some(rooms) => alone.push((placed, rooms)),
            None => merged.push(placed),
        }
    }
    let faces = chunk::merge(&merged, looks, action, unit_bits)?;
    for (placed, polygon) in faces.iter().filter(|(_, polygon)| vast::coarseness(polygon) == 0) {
        ground.add_face(placed, polygon);
    }
    alone.iter().for_each(|(placed, _)| ground.add_whole(placed));
    let instances: Vec<_> = alone.iter().map(|it| it.0).collect();
    let (faces, ordered) = order::statics(&faces, &instances, ground, looks.encoder.finishes);

    let kit_pieces = alone.iter().filter(|(placed, _)| instance::is_kit_piece(placed));
    let kit_pieces: Vec<_> = kit_pieces.map(|(placed, _)| placed.bounds).collect();
    let mut leaves = chunk::bake(faces, &kit_pieces, looks, rooms, unit_bits);
    let mut instancer = Instancer::new(unit_bits);
    for ((placed, rooms), ordered) in alone.into_iter().zip(&ordered) {
        leaves.push(instancer.bake(placed, ordered, rooms, looks, ground)?);
    }
    Ok(leaves)
}
