//! Objects that ride on bones.

use greybox_animation::records::Blend;
use greybox_animation::records::skeleton::BoneAttachment;
use greybox_pack::ObjectId;
use greybox_scene::records::Transform;

use super::rigging::{Bone, Rigging};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::features::Components;
use crate::fixed;
use crate::import::Rig;
use crate::scene::Context;
use crate::scene::hierarchy::{Entry, Hierarchy};

pub(crate) struct Carried<'a> {
    entry: &'a Entry<'a>,
    follow_unseen: Option<bool>,
    pub node: usize,
}

/// The attachments below the objects for which `model_of` gives a model, with what each of its
/// nodes is in the skeleton.
pub(crate) fn find<'a, 'r>(
    hierarchy: &'a Hierarchy<'a>,
    model_of: impl Fn(ObjectId) -> Option<(&'r Rig, &'r [usize])>,
    diagnostics: &mut Diagnostics,
) -> Vec<Carried<'a>> {
    let carried = hierarchy.with(|it| &it.bone_attachment).filter_map(|(entry, attachment)| {
        let (rig, nodes) = model_of(entry.parent?)?;
        let node = nodes[diagnostics.take(rig.find_node(&attachment.bone))?];
        Some(Carried { entry, follow_unseen: attachment.follow_unseen, node })
    });
    carried.collect()
}

impl Carried<'_> {
    /// `skeleton` is the index of the rigging's record.
    pub(crate) fn record(
        &self,
        skeleton: usize,
        rigging: &Rigging,
        context: Context,
    ) -> BoneAttachment {
        let Self { entry, follow_unseen, node } = *self;
        let follows = follow_unseen.unwrap_or_else(|| !is_only_for_show(context, entry.id));
        let Bone { gain, stretch, .. } = rigging.bones[rigging.bone_of[node]];
        let (gain, local) = (gain as f32, context.objects[entry.id.index()].local);
        let [position, scale] =
            [local.position, local.scale].map(|it| it.scaled(fixed::number(gain)));
        // The object itself is taken to be no larger than the character.
        let reach = rigging.reach as f32
            + (rigging.size as f32 + entry.object.position.length()) * gain * stretch;
        BoneAttachment {
            object: entry.id,
            follows_unseen: follows.into(),
            skeleton: skeleton as u16,
            bone: rigging.bone_of[node] as u16,
            offset: Transform { position, scale, ..local },
            reach: fixed::number(reach),
            blend: Blend::NONE,
        }
    }
}

fn is_only_for_show(context: Context, object: ObjectId) -> bool {
    let components = Components::clone(&context.hierarchy.get(object).object.components);
    let records = context.objects;
    let first = records[object.index()].first_child.some();
    let mut children = std::iter::successors(first, |id| records[id.index()].next_sibling.some());
    Components { mesh_renderer: None, bone_attachment: None, ..components } == Components::default()
        && children.all(|child| is_only_for_show(context, child))
}

/// Reports the attachments that have nothing to ride on.
pub(crate) fn check_parents(hierarchy: &Hierarchy, diagnostics: &mut Diagnostics) {
    for (entry, attachment) in hierarchy.with(|it| &it.bone_attachment) {
        let parent = entry.parent.map(|parent| &hierarchy.get(parent).object.components);
        if parent.is_none_or(|parent| parent.animator.is_none()) {
            let name = &entry.object.name;
            let problem = Diagnostic::error(format!("the parent of \"{name}\" has no animator"));
            let cure = "make it a child of the object whose bone it follows";
            diagnostics.push(problem.at(&attachment.span).cure(cure));
        }
    }
}
