//! Objects that ride on bones.

use greybox_pack::animation::Blend;
use greybox_pack::object::ObjectId;
use greybox_pack::skeleton::BoneAttachment;

use super::find_node;
use super::rigging::Rigging;
use crate::diagnostic::Diagnostic;
use crate::features::Components;
use crate::fixed;
use crate::import::Rig;
use crate::pipeline::Bake;
use crate::scene::hierarchy::Entry;

pub struct Carried<'a> {
    entry: &'a Entry<'a>,
    follow_unseen: Option<bool>,
    pub node: usize,
}

/// The attachments below `parents`, which are in order and whose animators play `rig`.
pub fn find<'a>(bake: &mut Bake<'a>, rig: &Rig, parents: &[ObjectId]) -> Vec<Carried<'a>> {
    let is_below =
        |entry: &Entry| entry.parent.is_some_and(|it| parents.binary_search(&it).is_ok());
    let attachments = bake.hierarchy.with(|it| &it.bone_attachment).filter(|it| is_below(it.0));
    let carried = attachments.filter_map(|(entry, attachment)| {
        let node = bake.diagnostics.take(find_node(rig, &attachment.bone))?;
        Some(Carried { entry, follow_unseen: attachment.follow_unseen, node })
    });
    carried.collect()
}

/// For the skeleton that was written last.
pub fn bake(bake: &mut Bake, carried: &[Carried], rigging: &Rigging) {
    for Carried { entry, follow_unseen, node } in carried {
        let follows = follow_unseen.unwrap_or_else(|| !is_only_for_show(bake, entry.id));
        // The object itself is taken to be no larger than the character.
        let reach = (rigging.reach + rigging.size) as f32 + entry.object.position.length();
        bake.sections.bone_attachments.push(BoneAttachment {
            object: entry.id,
            follows_unseen: follows.into(),
            skeleton: bake.sections.skeletons.len() as u16 - 1,
            bone: rigging.bone_of[*node] as u16,
            offset: bake.sections.objects[entry.id.index()].local,
            reach: fixed::number(reach),
            blend: Blend::NONE,
        });
    }
}

fn is_only_for_show(bake: &Bake, object: ObjectId) -> bool {
    let components = Components::clone(&bake.hierarchy.get(object).object.components);
    let records = &bake.sections.objects;
    let first = records[object.index()].first_child.some();
    let mut children = std::iter::successors(first, |id| records[id.index()].next_sibling.some());
    Components { mesh_renderer: None, bone_attachment: None, ..components } == Components::default()
        && children.all(|child| is_only_for_show(bake, child))
}

/// Puts the records in order, and reports the attachments that have nothing to ride on.
pub fn finish(bake: &mut Bake) {
    bake.sections.bone_attachments.sort_by_key(|attachment| attachment.object);
    for (entry, attachment) in bake.hierarchy.with(|it| &it.bone_attachment) {
        let parent = entry.parent.map(|parent| &bake.hierarchy.get(parent).object.components);
        if parent.is_none_or(|parent| parent.animator.is_none()) {
            let name = &entry.object.name;
            let problem = Diagnostic::error(format!("the parent of \"{name}\" has no animator"));
            let cure = "make it a child of the object whose bone it follows";
            bake.diagnostics.push(problem.at(&attachment.span).cure(cure));
        }
    }
}
