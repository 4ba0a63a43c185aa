//! Which objects exist: their names and tags, their handles, and their spawning and destruction.

use core::ops::Range;

use greybox_pack::{Name, ObjectId};

use crate::objects::Objects;
use crate::records::{Identity, Life, Pool, Tag};

/// Finds objects by name, tag or handle, and spawns and destroys them.
pub struct Roster<'a> {
    /// By [`ObjectId`], or empty in a scene that neither finds nor destroys objects.
    pub identities: &'a mut [Identity],
    index_mask: u32,
    tags: &'a [Tag],
    pools: &'a mut [Pool],
    first_doomed: ObjectId,
    last_doomed: ObjectId,
}

/// An instance that has just left its pool. It is still disabled.
pub struct Spawned {
    /// Its first object, which the others are below.
    pub root: ObjectId,
    template: ObjectId,
    parts: u16,
}

impl Spawned {
    /// Each of its objects, with the template's.
    pub fn parts(&self) -> impl Iterator<Item = (ObjectId, ObjectId)> + use<> {
        let Self { root, template, parts } = *self;
        (0..parts).map(move |part| (ObjectId(root.0 + part), ObjectId(template.0 + part)))
    }
}

impl<'a> Roster<'a> {
    /// Over a pack's sections of the same names.
    pub fn new(identities: &'a mut [Identity], tags: &'a [Tag], pools: &'a mut [Pool]) -> Self {
        let (index_mask, none) = (identities.len().next_power_of_two() as u32 - 1, ObjectId::NONE);
        Self { identities, index_mask, tags, pools, first_doomed: none, last_doomed: none }
    }

    /// The bits of a handle that hold the object's index.
    pub fn index_mask(&self) -> u32 {
        self.index_mask
    }

    /// The handle of the object's present life, or if it is dead of its last.
    #[inline]
    pub fn handle(&self, id: ObjectId) -> u32 {
        self.identities.get(id.index()).map_or(0, |identity| identity.handle & !Identity::VOID)
    }

    /// The object that has this handle, unless it has died since.
    #[inline(always)]
    pub fn holder(&self, handle: u32) -> Option<ObjectId> {
        let id = ObjectId((handle & self.index_mask) as u16);
        (self.identities.get(id.index())?.handle == handle).then_some(id)
    }

    /// In a scene with no identities, nothing dies.
    pub fn is_alive(&self, id: ObjectId) -> bool {
        self.identities.get(id.index()).is_none_or(|it| it.life == Life::ALIVE)
    }

    /// The indices of an object's behaviours.
    #[inline]
    pub fn behaviours_of(&self, id: ObjectId) -> Range<usize> {
        self.identities.get(id.index()).map_or(0..0, |it| it.behaviours.range())
    }

    /// The first living object below `ancestor` whose name and ancestors' names end as `path` does.
    /// One for which that is the whole path comes before the others.
    pub fn find(
        &self,
        objects: &Objects,
        path: &[Name],
        ancestor: Option<ObjectId>,
    ) -> Option<ObjectId> {
        let (&last, mut found) = (path.last()?, None);
        for (index, _) in
            (0..).zip(&*self.identities).filter(|(_, it)| it.name == last && it.life == Life::ALIVE)
        {
            let mut above = Some(ObjectId(index));
            let matches = path.iter().rev().all(|&name| {
                let named = above
                    .filter(|&id| Some(id) != ancestor && self.identities[id.index()].name == name);
                above = named.and_then(|id| objects.parent(id));
                named.is_some()
            });
            if matches && above == ancestor {
                return Some(ObjectId(index));
            }
            let is_below = |ancestor| above.is_some_and(|above| objects.is_within(above, ancestor));
            if matches && ancestor.is_none_or(is_below) {
                found = found.or(Some(ObjectId(index)));
            }
        }
        found
    }

    /// Every object that has the tag, dead or alive.
    #[inline(never)]
    pub fn tagged(&self, name: Name) -> &'a [Tag] {
        let rest = &self.tags[self.tags.partition_point(|tag| tag.name.0 < name.0)..];
        &rest[..rest.iter().take_while(|tag| tag.name == name).count()]
    }

    /// The index of the pool of this name, for [`Self::spawn`].
    pub fn pool(&self, name: Name) -> Option<usize> {
        self.pools.iter().position(|pool| pool.name == name)
    }

    /// Brings one of a pool's instances to life as the template is. `None` if all are in use, as
    /// one is for as long as any of its parts lives.
    pub fn spawn(&mut self, objects: &mut Objects, pool: usize) -> Option<Spawned> {
        let Pool { template, count, last_spawned, .. } = self.pools[pool];
        let (parts, step) = (self.identities[template.index()].parts, self.index_mask + 1);
        let root_of = |number: u16| ObjectId(template.0 + number * parts);
        let number = (last_spawned + 1..count + 1).chain(1..last_spawned + 1).find(|&number| {
            let instance = &self.identities[root_of(number).index()..][..parts.into()];
            let handle = instance.first().map_or(0, |root| root.handle);
            // An instance that has used up its handles retires, so none is ever given out twice.
            let has_handles = (handle & !Identity::VOID) + step < 1 << Identity::HANDLE_BITS;
            has_handles && instance.iter().all(|part| part.life == Life::DEAD)
        })?;
        self.pools[pool].last_spawned = number;
        let spawned = Spawned { root: root_of(number), template, parts };
        for (id, template) in spawned.parts() {
            objects.recast(id, template);
            let (handle, angles) =
                (self.handle(id) + step, self.identities[template.index()].angles);
            let identity = &mut self.identities[id.index()];
            (identity.handle, identity.life, identity.angles) = (handle, Life::ALIVE, angles);
        }
        Some(spawned)
    }

    /// Disables an object and all below it, and adds them to the end of the doomed. False if it
    /// was no longer alive.
    pub fn doom(&mut self, objects: &mut Objects, id: ObjectId) -> bool {
        let was_alive = self.is_alive(id);
        self.enlist(id);
        let mut next = Some(id).filter(|_| was_alive);
        while let Some(id) = next {
            objects.set_enabled(id, false);
            objects.children(id).for_each(|child| self.enlist(child));
            next = self.next_doomed(id);
        }
        was_alive
    }

    #[inline(never)]
    fn enlist(&mut self, id: ObjectId) {
        let identity = &mut self.identities[id.index()];
        if identity.life == Life::ALIVE {
            (identity.life, identity.next_doomed) = (Life::DOOMED, ObjectId::NONE);
            match core::mem::replace(&mut self.last_doomed, id).some() {
                Some(last) => self.identities[last.index()].next_doomed = id,
                None => self.first_doomed = id,
            }
        }
    }

    /// The head of the list of objects that are to be destroyed when the tick ends.
    pub fn first_doomed(&self) -> Option<ObjectId> {
        self.first_doomed.some()
    }

    /// The one after `id` in that list.
    pub fn next_doomed(&self, id: ObjectId) -> Option<ObjectId> {
        self.identities[id.index()].next_doomed.some()
    }

    /// Kills the first of the doomed, which voids its handle.
    pub fn bury_one(&mut self, objects: &mut Objects) -> Option<ObjectId> {
        let id = self.first_doomed()?;
        let identity = &mut self.identities[id.index()];
        (identity.life, identity.handle) = (Life::DEAD, identity.handle | Identity::VOID);
        self.first_doomed = identity.next_doomed;
        if self.first_doomed == ObjectId::NONE {
            self.last_doomed = ObjectId::NONE;
        }
        objects.unlink(id);
        Some(id)
    }
}
