//! What every scene has, whatever its features: objects, cameras, names and input.

mod camera;
pub(crate) mod hierarchy;
mod input;
mod roster;
mod sleep;

use std::sync::Arc;

use greybox_scene::records::Object as Record;

pub(crate) use self::camera::cameras;
use self::hierarchy::Hierarchy;
pub(crate) use self::input::Actions;
pub(crate) use self::roster::roster;
pub(crate) use self::sleep::{Sleep, sleepers};
use crate::Cache;
use crate::diagnostic::Spanned;
use crate::document::{Object, Project, SceneFile};
use crate::features::Scene;

/// One scene as it is written, which any step may read and none can change.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub project: &'a Project,
    pub file: &'a SceneFile,
    pub hierarchy: &'a Hierarchy<'a>,
    /// The hierarchy's records.
    pub objects: &'a [Record],
    pub actions: &'a Actions,
    pub ticks_per_second: f32,
    pub cache: &'a Cache,
}

/// The scene with `change` made to every object, the pools' included.
pub(crate) fn map_objects(mut scene: Scene, change: impl Fn(&mut Object)) -> Scene {
    fn descend(object: &mut Object, change: &impl Fn(&mut Object)) {
        change(object);
        object.children.0.iter_mut().for_each(|child| descend(child, change));
    }
    scene.objects.iter_mut().for_each(|object| descend(object, &change));
    for pool in &mut scene.pools {
        descend(Arc::<Spanned<Object>>::make_mut(&mut pool.prefab.object), &change);
    }
    scene
}

/// Every object as it is written: a pool's once, however many copies it has.
pub(crate) fn written_objects(scene: &Scene) -> Vec<&Object> {
    let pooled = scene.pools.iter().map(|pool| &*pool.prefab.object);
    let mut objects: Vec<&Object> = scene.objects.iter().chain(pooled).map(|it| &**it).collect();
    let mut next = 0;
    while let Some(&object) = objects.get(next) {
        objects.extend(object.children.iter().map(|child| &**child));
        next += 1;
    }
    objects
}
