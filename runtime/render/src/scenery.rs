//! What a scene has for the renderer. Game logic changes it, so it builds on the host too.

// Only the console draws, and so reads the private fields.
#![cfg_attr(not(target_os = "psx"), expect(dead_code))]

use greybox_pack::ObjectId;
use greybox_pack::sections::InPlace;
use greybox_scene::component;

use crate::records::ScenerySections;
use crate::records::bones::{BoneMatrices, Joint};
use crate::records::light::{DirectionalLight, PointLight};
use crate::records::material::Material;
use crate::records::mesh::{BlobShadow, Instance, Level, Look, Mesh, Node, Renderer, Sky};
use crate::records::morph::{MorphLevel, MorphOffset, MorphTarget};
use crate::records::room::{RoomId, RoomSight, Sight, Window};
use crate::records::settings::Settings;
use crate::rooms::Rooms;

/// A scene's fog, rooms, lights and meshes.
pub struct Scenery<'a> {
    /// The background, the fog and the fade.
    pub settings: Settings,
    /// With the portals between them.
    pub rooms: Rooms<'a>,
    /// Sorted by object.
    pub directional_lights: &'a mut [DirectionalLight],
    /// Sorted by object.
    pub point_lights: &'a mut [PointLight],
    /// The meshes.
    pub drawables: Drawables<'a>,
    pub(crate) sights: Sights<'a>,
    pub(crate) morphs: Morphs<'a>,
    /// Room to pose skeletons in.
    pub(crate) joints: &'a mut [Joint],
    pub(crate) bones: &'a mut [BoneMatrices],
}

impl<'a> Scenery<'a> {
    /// From a loaded pack.
    pub fn new(sections: ScenerySections<InPlace<'a>>, settings: Settings) -> Self {
        Self {
            settings,
            rooms: Rooms {
                rooms: sections.rooms,
                doorways: sections.doorways,
                portals: sections.portals,
            },
            directional_lights: sections.directional_lights,
            point_lights: sections.point_lights,
            drawables: Drawables {
                renderers: sections.renderers,
                blob_shadows: sections.blob_shadows,
                nodes: sections.nodes,
                instances: sections.instances,
                sky: sections.sky,
                meshes: sections.meshes,
                levels: sections.levels,
                materials: sections.materials,
            },
            morphs: Morphs {
                levels: sections.morph_levels,
                targets: sections.morph_targets,
                offsets: sections.morph_offsets,
                geometry: sections.geometry,
            },
            sights: Sights::new(sections.room_sights, sections.openings),
            joints: sections.joints,
            bones: sections.bone_matrices,
        }
    }

    /// The rooms, if there are any and only those in sight are drawn.
    #[inline]
    pub fn culled_rooms(&self) -> Option<&Rooms<'a>> {
        Some(&self.rooms).filter(|it| !it.rooms.is_empty() && self.settings.portal_culling.is_on())
    }

    /// Gives an object that is being spawned the lights and meshes of its prefab's template.
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        component::reset(self.directional_lights, object, template);
        component::reset(self.point_lights, object, template);
        component::reset(self.drawables.renderers, object, template);
        component::reset(self.drawables.blob_shadows, object, template);
    }
}

/// The meshes of a scene, and their levels and materials.
pub struct Drawables<'a> {
    /// The meshes that can move, sorted by object.
    pub renderers: &'a mut [Renderer],
    pub(crate) blob_shadows: &'a mut [BlobShadow],
    pub(crate) nodes: &'a [Node],
    pub(crate) instances: &'a mut [Instance],
    pub(crate) sky: &'a mut [Sky],
    pub(crate) meshes: &'a [Mesh],
    pub(crate) levels: &'a [Level],
    pub(crate) materials: &'a mut [Material],
}

impl Drawables<'_> {
    pub(crate) fn draws(&self) -> usize {
        self.instances.len() + self.renderers.len() + self.blob_shadows.len()
    }

    /// By its index among instances, renderers and shadows.
    pub(crate) fn look(&self, index: usize) -> &Look {
        let moving = index.wrapping_sub(self.instances.len());
        let instance = self.instances.get(index).map(|it| &it.look);
        let renderer = || self.renderers.get(moving).map(|it| &it.look);
        let shadow = || &self.blob_shadows[moving - self.renderers.len()].look;
        instance.or_else(renderer).unwrap_or_else(shadow)
    }
}

/// A scene's geometry, with what shape keys do to it.
pub(crate) struct Morphs<'a> {
    pub(crate) levels: &'a mut [MorphLevel],
    pub(crate) targets: &'a mut [MorphTarget],
    pub(crate) offsets: &'a [MorphOffset],
    pub(crate) geometry: &'a mut [u32],
}

/// What the latest look has seen of each room and portal.
pub(crate) struct Sights<'a> {
    pub(crate) rooms: &'a mut [RoomSight],
    pub(crate) openings: &'a mut [Sight],
    /// All of the viewport.
    pub(crate) whole: Window,
    pub(crate) stamp: u32,
    pub(crate) first_visible: RoomId,
    pub(crate) first_pending: RoomId,
}

impl<'a> Sights<'a> {
    fn new(rooms: &'a mut [RoomSight], openings: &'a mut [Sight]) -> Self {
        let (whole, none) = (Window::EMPTY, RoomId::NONE);
        Self { rooms, openings, whole, stamp: 0, first_visible: none, first_pending: none }
    }
}
