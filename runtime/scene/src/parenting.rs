//! Walking and rearranging the object hierarchy.

use core::iter::successors;

use greybox_pack::ObjectId;
use greybox_pack::limits::HIERARCHY_DEPTH;
use greybox_pack::math::Vec3;

use crate::checked;
use crate::objects::{ALL_STALE, Objects};
use crate::records::{Object, ObjectFlags};

/// Why an object cannot have that parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The parent is the object itself, or lies below it.
    Cycle,
    /// The hierarchy would have more than [`HIERARCHY_DEPTH`] levels.
    TooDeep,
    /// The position or the scale that keeps it where it is would not fit the engine's numbers.
    OutOfRange,
}

impl Objects<'_> {
    /// Only those directly below it, active or not.
    pub fn children(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        let first = self.records[id.index()].first_child.some();
        successors(first, |child| self.records[child.index()].next_sibling.some())
    }

    /// `root` and all below it, each before its children.
    pub fn family(&self, root: ObjectId) -> impl Iterator<Item = ObjectId> {
        successors(Some(root), move |&id| self.next_in_family(id, root))
    }

    #[inline(never)]
    fn next_in_family(&self, id: ObjectId, root: ObjectId) -> Option<ObjectId> {
        let mut line = successors(Some(id), |&id| self.parent(id)).take_while(|&id| id != root);
        let first_child = self.records[id.index()].first_child.some();
        first_child.or_else(|| line.find_map(|id| self.records[id.index()].next_sibling.some()))
    }

    /// How many levels there are from `id` up to its root.
    #[inline(never)]
    fn depth(&self, id: Option<ObjectId>) -> usize {
        successors(id, |&id| self.parent(id)).count()
    }

    /// Makes `id` the last child of `parent`. With `keep_world`, its local transform changes so
    /// that it stays put, as far as that is possible without shear.
    pub fn set_parent(
        &mut self,
        id: ObjectId,
        parent: Option<ObjectId>,
        keep_world: bool,
    ) -> Result<(), Refusal> {
        if parent.is_some_and(|parent| self.is_within(parent, id)) {
            return Err(Refusal::Cycle);
        }
        let deepest = self.family(id).map(|member| self.depth(Some(member))).max().unwrap_or(0);
        if deepest - self.depth(self.parent(id)) + self.depth(parent) > HIERARCHY_DEPTH {
            return Err(Refusal::TooDeep);
        }
        let kept = keep_world.then(|| self.place_under(id, parent).ok_or(Refusal::OutOfRange));
        let (kept, rotation) = (kept.transpose()?, self.world_rotation(id));
        self.unlink(id);
        if let Some(parent) = parent {
            match self.children(parent).last() {
                Some(last) => self.records[last.index()].next_sibling = id,
                None => self.records[parent.index()].first_child = id,
            }
            self.records[id.index()].parent = parent;
        }
        self.invalidate(id, ALL_STALE);
        if let Some((position, scale)) = kept {
            self.set_position(id, position);
            self.set_world_rotation(id, rotation);
            self.set_scale(id, scale);
        }
        self.follow_parent(id);
        Ok(())
    }

    /// The local position and scale that it would have under `parent`, if they fit.
    fn place_under(&mut self, id: ObjectId, parent: Option<ObjectId>) -> Option<(Vec3, Vec3)> {
        let position = checked::world(self, id)?.position;
        let position = match parent {
            Some(parent) => checked::to_local(self, parent, position)?,
            None => position,
        };
        Some((position, checked::divided(self.signed_scale(Some(id)), self.signed_scale(parent))?))
    }

    #[inline(never)]
    fn signed_scale(&self, id: Option<ObjectId>) -> Vec3 {
        successors(id, |&id| self.parent(id))
            .fold(Vec3::ONE, |scale, id| scale.times(self.local(id).scale))
    }

    /// Takes an object from its parent. The caller sees to its flags.
    pub(crate) fn unlink(&mut self, id: ObjectId) {
        let Some(parent) = self.parent(id) else { return };
        let object = &mut self.records[id.index()];
        let next = core::mem::replace(&mut object.next_sibling, ObjectId::NONE);
        object.parent = ObjectId::NONE;
        match self.children(parent).take_while(|&child| child != id).last() {
            Some(before) => self.records[before.index()].next_sibling = next,
            None => self.records[parent.index()].first_child = next,
        }
    }

    /// Makes an inactive object like `template` again, with links to the same places in its own
    /// instance.
    pub(crate) fn recast(&mut self, id: ObjectId, template: ObjectId) {
        let moved = |link: ObjectId| {
            link.some().map_or(link, |link| ObjectId(link.0 + (id.0 - template.0)))
        };
        let model = &self.records[template.index()];
        self.records[id.index()] = Object {
            flags: model.flags.difference(ObjectFlags::ACTIVE) | ALL_STALE,
            parent: moved(model.parent),
            first_child: moved(model.first_child),
            next_sibling: moved(model.next_sibling),
            ..*model
        };
    }
}
