//! A scene's objects as a flat list, with their parents, places in the world and names resolved.

mod lookup;

use std::collections::HashSet;

use glam::{Affine3A, DAffine3, DQuat, EulerRot, Mat3, Vec3};
use greybox_pack::ObjectId;
use greybox_pack::limits::{HIERARCHY_DEPTH, WORLD_REACH};
use greybox_scene::records::{self as records, ObjectFlags, Pose, Transform};

use self::lookup::Index;
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::document::{Object, Reference, SceneFile};
use crate::features::Components;
use crate::fixed;

/// The world scales that fixed point holds well.
const SCALES: std::ops::RangeInclusive<f32> = 0.0001..=10_000.0;

pub(crate) struct Hierarchy<'a> {
    entries: Vec<Entry<'a>>,
    index: Index<'a>,
    templates: Vec<ObjectId>,
}

pub(crate) struct Entry<'a> {
    pub id: ObjectId,
    pub object: &'a Spanned<Object>,
    pub parent: Option<ObjectId>,
    /// As the scene starts.
    pub world: DAffine3,
    pub is_static: bool,
    /// It and all its ancestors are enabled as the scene starts.
    pub is_active: bool,
    /// The root of the pooled instance that it is part of.
    pub pool_root: Option<ObjectId>,
    /// The root of the innermost prefab instance that it is written in, itself included.
    scope: Option<ObjectId>,
    /// As [`Object::family_size`].
    family_size: usize,
}

impl Entry<'_> {
    pub(crate) fn transform(&self) -> Affine3A {
        Affine3A::from_mat3_translation(self.world.matrix3.as_mat3(), self.position())
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.world.translation.as_vec3()
    }

    /// The length of each axis in the world.
    pub(crate) fn scale(&self) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.world.matrix3.col(axis).length() as f32))
    }

    /// Where each axis points in the world.
    pub(crate) fn axes(&self) -> Mat3 {
        self.world.matrix3.as_mat3() * Mat3::from_diagonal(self.scale().recip())
    }

    fn rotation(&self) -> DQuat {
        let [x, y, z] = self.object.rotation.as_dvec3().to_array().map(f64::to_radians);
        DQuat::from_euler(EulerRot::YXZ, y, x, z)
    }

    fn local(&self) -> DAffine3 {
        let (scale, position) = (self.object.scale.0.as_dvec3(), self.object.position.as_dvec3());
        DAffine3::from_scale_rotation_translation(scale, self.rotation(), position)
    }
}

impl<'a> Hierarchy<'a> {
    /// There must be few enough objects for ids of 16 bits. They are numbered in the order in which
    /// they are written, and the pools' come last.
    pub(crate) fn new(file: &'a SceneFile, diagnostics: &mut Diagnostics) -> Option<Self> {
        let scene = &file.scene;
        let mut hierarchy =
            Self { entries: Vec::new(), index: Index::default(), templates: Vec::new() };
        scene.objects.iter().for_each(|object| hierarchy.add(object, None, false));
        let mut pool_names = HashSet::new();
        for pool in &scene.pools {
            if !pool_names.insert(pool.name()) {
                let problem = Diagnostic::error(format!("two pools are named \"{}\"", pool.name()));
                diagnostics.push(problem.at(&pool.prefab.span).cure("give one a \"name\""));
            }
            hierarchy.templates.push(ObjectId(hierarchy.entries.len() as u16));
            (0..=pool.count).for_each(|_| hierarchy.add(&pool.prefab.object, None, true));
        }
        hierarchy.adopt(diagnostics);
        for index in 0..hierarchy.entries.len() {
            diagnostics.take(hierarchy.settle(index));
        }
        let is_too_deep = hierarchy.entries.iter().any(|entry| hierarchy.is_too_deep(entry));
        (!is_too_deep).then_some(hierarchy)
    }

    pub(crate) fn get(&self, id: ObjectId) -> &Entry<'a> {
        &self.entries[id.index()]
    }

    pub(crate) fn entries(&self) -> &[Entry<'a>] {
        &self.entries
    }

    /// For each of the scene's pools, the root of its first instance, which never spawns.
    pub(crate) fn templates(&self) -> &[ObjectId] {
        &self.templates
    }

    /// Whether the object is part of a pool's instance that never spawns.
    pub(crate) fn is_in_template(&self, entry: &Entry) -> bool {
        entry.pool_root.is_some_and(|root| self.templates.binary_search(&root).is_ok())
    }

    /// Every object that has a component, with that component.
    pub(crate) fn with<T: 'a>(
        &self,
        component: fn(&Components) -> &Option<T>,
    ) -> impl Iterator<Item = (&Entry<'a>, &'a T)> {
        self.entries
            .iter()
            .filter_map(move |it| Some((it, component(&it.object.components).as_ref()?)))
    }

    pub(crate) fn path(&self, entry: &Entry<'a>) -> String {
        let mut names: Vec<_> = self.lineage(entry).map(|it| it.object.name.as_str()).collect();
        names.reverse();
        names.join("/")
    }

    pub(crate) fn records(&self) -> Vec<records::Object> {
        let mut records: Vec<_> = self.entries.iter().map(record).collect();
        for entry in self.entries.iter().rev() {
            if let Some(parent) = entry.parent {
                let first_child = &mut records[parent.index()].first_child;
                records[entry.id.index()].next_sibling = std::mem::replace(first_child, entry.id);
            }
        }
        records
    }

    /// The object, then its ancestors. It stops one level past the limit, which a chain of any
    /// length breaks.
    pub(crate) fn lineage<'s>(
        &'s self,
        entry: &'s Entry<'a>,
    ) -> impl Iterator<Item = &'s Entry<'a>> {
        std::iter::successors(Some(entry), |it| Some(self.get(it.parent?)))
            .take(HIERARCHY_DEPTH + 1)
    }

    fn is_too_deep(&self, entry: &Entry<'a>) -> bool {
        self.lineage(entry).count() > HIERARCHY_DEPTH
    }

    fn add(&mut self, object: &'a Spanned<Object>, parent: Option<ObjectId>, is_pool_root: bool) {
        let (id, above) =
            (ObjectId(self.entries.len() as u16), parent.map(|parent| self.get(parent)));
        let is_instance = is_pool_root || object.prefab.is_some();
        self.entries.push(Entry {
            id,
            object,
            parent,
            world: DAffine3::IDENTITY,
            is_static: true,
            is_active: true,
            pool_root: is_pool_root.then_some(id).or(above.and_then(|above| above.pool_root)),
            scope: is_instance.then_some(id).or(above.and_then(|above| above.scope)),
            family_size: 1,
        });
        self.index.add(id, &object.name);
        if let Some(parent) = parent {
            self.index.add_child(parent, id, &object.name);
        }
        object.children.iter().for_each(|child| self.add(child, Some(id), false));
        self.entries[id.index()].family_size = self.entries.len() - id.index();
    }

    /// Follows the `parent` fields. A path may lead through another, so it goes round until none
    /// is left that can be followed.
    fn adopt(&mut self, diagnostics: &mut Diagnostics) {
        let mut waiting: Vec<_> = self
            .entries
            .iter()
            .filter_map(|it| Some((it.id, it.object.parent.as_ref()?)))
            .collect();
        for _ in 0..=HIERARCHY_DEPTH {
            let before = waiting.len();
            waiting.retain(|&(id, reference)| {
                // Only what is left at the end is worth a suggestion.
                let is_found = self.look_up(&reference.0, "object", |_| true).is_ok();
                let Some(Ok(parent)) = is_found.then(|| self.parent_for(id, reference)) else {
                    return true;
                };
                let entry = &mut self.entries[id.index()];
                entry.parent = Some(parent);
                self.index.add_child(parent, id, &entry.object.name);
                false
            });
            self.index.forget_results();
            if waiting.len() == before {
                break;
            }
        }
        for (id, reference) in waiting {
            diagnostics.take(self.parent_for(id, reference));
        }
    }

    fn parent_for(
        &self,
        child: ObjectId,
        reference: &Spanned<Reference>,
    ) -> Result<ObjectId, Diagnostic> {
        if self.get(child).parent.is_some() {
            let problem = Diagnostic::error("an object in \"children\" has a parent already");
            return Err(problem.at(&reference.span).cure("remove \"parent\""));
        }
        if self.get(child).pool_root.is_some() {
            let problem = Diagnostic::error("a prefab in a pool cannot have a parent");
            return Err(problem.at(&reference.span).cure("call SetParent after spawning it"));
        }
        let parent = self.find(reference, "object", |_| true)?;
        if self.lineage(parent).any(|ancestor| ancestor.id == child) {
            let name = &self.get(child).object.name;
            let problem = Diagnostic::error(format!("\"{name}\" would be its own ancestor"));
            return Err(problem.at(&reference.span).cure("remove a \"parent\" from the cycle"));
        }
        Ok(parent.id)
    }

    /// Works out what an object inherits.
    fn settle(&mut self, index: usize) -> Result<(), Diagnostic> {
        let entry = &self.entries[index];
        let object = entry.object;
        let fail = |problem: &str, cure: String| {
            Err(Diagnostic::error(format!("\"{}\" {problem}", object.name))
                .at(&object.span)
                .cure(cure))
        };
        if self.is_too_deep(entry) {
            return fail("is nested too deep", format!("the most is {HIERARCHY_DEPTH} levels"));
        }
        let world = self.lineage(entry).fold(DAffine3::IDENTITY, |world, it| it.local() * world);
        let pool = entry.pool_root.map(|root| (self.get(root).object, "a pool"));
        if pool.is_some()
            && (object.components.room.is_some() || object.components.portal.is_some())
        {
            return fail(
                "cannot be in a pool",
                "rooms and portals must be placed in the scene".into(),
            );
        }
        let is_active = pool.is_none() && self.lineage(entry).all(|it| it.object.enabled);
        let mover =
            self.lineage(entry).find_map(|it| Some((it.object, mover(it.object)?))).or(pool);

        let entry = &mut self.entries[index];
        (entry.world, entry.is_active, entry.is_static) = (world, is_active, mover.is_none());
        if entry.position().abs().max_element() > WORLD_REACH as f32 {
            entry.world = DAffine3::IDENTITY;
            return fail(
                "is out of range",
                format!("keep it within {WORLD_REACH} m of the origin"),
            );
        }
        let scales = [entry.scale(), object.scale.0.abs()].map(|scale| scale.to_array());
        if !scales.as_flattened().iter().all(|scale| SCALES.contains(scale)) {
            entry.world = DAffine3::IDENTITY;
            let (least, most) = (SCALES.start(), SCALES.end());
            let cure = format!("with its ancestors' too, it must be from {least} to {most}");
            return fail("has a scale that is out of range", cure);
        }
        match (&object.r#static, mover) {
            (Some(claim), Some((owner, reason))) if claim.value => {
                let message = format!(
                    "\"{}\" cannot be static: \"{}\" has {reason}",
                    object.name, owner.name
                );
                Err(Diagnostic::error(message).at(&claim.span).cure("remove \"static\""))
            }
            _ => Ok(()),
        }
    }
}

/// What makes an object and its children dynamic, if anything does.
fn mover(object: &Object) -> Option<&'static str> {
    let is_declared = object.r#static.as_ref().is_some_and(|it| !it.value);
    object.components.mover().or(is_declared.then_some("\"static\": false"))
}

fn record(entry: &Entry) -> records::Object {
    let object = entry.object;
    let mut flags = ObjectFlags::MOVED | ObjectFlags::TURNED | ObjectFlags::DISPLACED;
    flags |= ObjectFlags::ANGLES_KNOWN;
    flags.set(ObjectFlags::ENABLED, object.enabled && entry.pool_root != Some(entry.id));
    flags.set(ObjectFlags::ACTIVE, entry.is_active);
    flags.set(ObjectFlags::STATIC, entry.is_static);
    let renderer = &object.components.mesh_renderer;
    flags.set(ObjectFlags::HAS_MESH, renderer.is_some());
    flags.set(ObjectFlags::RENDERS, renderer.as_ref().is_some_and(|it| it.enabled));
    records::Object {
        flags,
        parent: entry.parent.unwrap_or(ObjectId::NONE),
        first_child: ObjectId::NONE,
        next_sibling: ObjectId::NONE,
        local: Transform {
            position: fixed::vector(object.position),
            rotation: fixed::rotation(entry.rotation()),
            scale: fixed::vector(object.scale.0),
        },
        world: Pose::IDENTITY,
    }
}
