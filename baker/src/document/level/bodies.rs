//! A level's armatures. Their meshes and bones are objects for as long as the scene may override
//! them. Then the meshes are handed to the armature's animator, and the unused bones are dropped.

use std::cell::RefCell;

use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::document::{MeshSource, Object};
use crate::features::scenery::fields::MeshRenderer;
use crate::features::{Components, Scene};
use crate::scene::map_objects;

pub(crate) fn with_bodies_joined(scene: Scene, diagnostics: &mut Diagnostics) -> Scene {
    let diagnostics = RefCell::new(diagnostics);
    map_objects(scene, |object| {
        if object.alias.is_some() {
            object.children.0.retain(|child| !is_unused_bone(child));
            join(object, &mut diagnostics.borrow_mut());
        }
    })
}

fn is_unused_bone(object: &Object) -> bool {
    let Some(attachment) = &object.components.bone_attachment else { return false };
    let others = Components { bone_attachment: None, ..Components::clone(&object.components) };
    object.alias.as_ref() == Some(&attachment.bone.value)
        && object.children.is_empty()
        && object.tags.is_empty()
        && others == Components::default()
}

/// The level has listed the children that are its skins as the armature's `sub_meshes`.
fn join(armature: &mut Object, diagnostics: &mut Diagnostics) {
    let components = &mut armature.components;
    let is_listing = |it: &mut Spanned<MeshRenderer>| {
        matches!(*it.mesh, MeshSource::Builtin(_)) && it.sub_meshes.is_some()
    };
    if components.animator.as_ref().is_none_or(|it| it.node.is_none()) {
        // Without their animator, the skins draw themselves.
        components.mesh_renderer.take_if(is_listing);
        return;
    }
    let Some(listing) = components.mesh_renderer.clone() else { return };
    let is_listed = |alias: &String| listing.sub_meshes.iter().flatten().any(|it| **it == *alias);
    let mut skins = Vec::from_iter(take_skin(armature));
    for child in
        armature.children.0.iter_mut().filter(|it| it.alias.as_ref().is_some_and(is_listed))
    {
        let is_enabled = child.enabled;
        skins.extend(take_skin(child).filter(|it| is_enabled && it.1.enabled));
    }
    let look = |it: &MeshRenderer| MeshRenderer {
        mesh: listing.mesh.clone(),
        sub_meshes: None,
        ..it.clone()
    };
    let plain = look(&MeshRenderer::default());
    let mut looks =
        skins.iter().map(|it| look(&it.1)).chain([look(&listing)]).filter(|it| *it != plain);
    let mut renderer = looks.next().unwrap_or(plain.clone());
    if looks.any(|other| other != renderer) {
        let name = &armature.name;
        let problem =
            format!("the meshes of \"{name}\" share the mesh_renderer settings of the first");
        let problem = Diagnostic::warning(problem).at(&listing.span);
        diagnostics.push(problem.cure("give the settings to the armature alone"));
    }
    let names = skins.iter().map(|it| Spanned { value: it.0.clone(), span: listing.span.clone() });
    renderer.sub_meshes = Some(Vec::from_iter(names)).filter(|it| !it.is_empty());
    if skins.is_empty() {
        renderer = MeshRenderer {
            enabled: listing.enabled && listing.sub_meshes.is_none(),
            ..listing.value.clone()
        };
    }
    armature.components.mesh_renderer =
        Some(Spanned { value: renderer, span: listing.span.clone() });
}

/// Its name in the file and its renderer. Its collider keeps the mesh.
fn take_skin(object: &mut Object) -> Option<(String, MeshRenderer)> {
    let (name, components) = (object.alias.clone()?, &mut object.components);
    let renderer =
        components.mesh_renderer.take_if(|it| matches!(*it.mesh, MeshSource::Within(..)))?;
    if let Some(collider) = &mut components.collider {
        collider.r#type = Some(collider.shape());
        collider.mesh.get_or_insert(renderer.mesh.clone());
    }
    Some((name, renderer.value))
}
