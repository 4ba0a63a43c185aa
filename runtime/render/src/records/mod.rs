//! What the baker stores for the renderer.

pub mod billboard;
pub mod bones;
pub mod cell;
pub mod light;
pub mod material;
pub mod mesh;
pub mod morph;
pub mod room;
pub mod settings;
pub mod shadow;

use bytemuck::{Pod, Zeroable};
use greybox_pack::sections;

use self::bones::{BoneMatrices, Joint};
use self::light::{DirectionalLight, PointLight};
use self::material::Material;
use self::mesh::{BlobShadow, Instance, Level, Mesh, Node, Renderer, Sky};
use self::morph::{MorphLevel, MorphOffset, MorphTarget};
use self::room::{Doorway, Portal, Room, RoomSight, Sight};
use self::settings::Settings;
use crate::limits::{DEPTH_SLOTS, RENDER_WORK_BYTES};

greybox_scene::components!(BlobShadow, DirectionalLight, PointLight, Portal, Renderer);

/// A rectangle of VRAM. The rectangles' texels follow the sections, in order, so that their
/// memory can serve again once they are uploaded.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Upload {
    /// Its left edge, in VRAM's 16-bit pixels.
    pub x: u16,
    /// Its top row.
    pub y: u16,
    /// In VRAM's 16-bit pixels, each of which may hold several texels.
    pub width: u16,
    /// In rows.
    pub height: u16,
}

impl Upload {
    /// How much of the pack its texels take.
    pub fn words(&self) -> usize {
        usize::from(self.width) * usize::from(self.height) / 2
    }
}

/// The arena that the renderer takes for a scene with this many instances, renderers and shadows.
pub fn render_words(settings: &Settings, draws: usize) -> usize {
    2 * (DEPTH_SLOTS + settings.packet_words as usize) + 2 * draws + RENDER_WORK_BYTES / 4
}

sections! {
    /// Lights, rooms and meshes.
    pub struct ScenerySections {
        directional_lights: DirectionalLight,
        point_lights: PointLight,
        rooms: Room,
        room_sights: RoomSight,
        doorways: Doorway,
        portals: Portal,
        /// For each portal, the part of the screen that it covers.
        openings: Sight,
        nodes: Node,
        instances: Instance,
        renderers: Renderer,
        blob_shadows: BlobShadow,
        /// At most one.
        sky: Sky,
        meshes: Mesh,
        levels: Level,
        materials: Material,
        geometry: u32,
        morph_levels: MorphLevel,
        morph_targets: MorphTarget,
        morph_offsets: MorphOffset,
        /// Room for the largest skeleton's pose.
        joints: Joint,
        /// Room for the skeletons that wait to be drawn together.
        bone_matrices: BoneMatrices,
        uploads: Upload,
    }
}
