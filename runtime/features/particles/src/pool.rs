//! The scene's particles: a list for each emitter, and one of those that are free.

use greybox_scene::overflow::Overflows;

use crate::records::{Emitter, Particle};

/// The memory for all the particles of a scene.
pub struct Pool<'a> {
    pub(crate) particles: &'a mut [Particle],
    /// The count of steps, which wraps.
    pub(crate) now: u16,
    pub(crate) overflows: &'a dyn Overflows,
    live: u32,
    free: u16,
}

impl<'a> Pool<'a> {
    pub(crate) fn new(particles: &'a mut [Particle], overflows: &'a dyn Overflows) -> Self {
        (1..).zip(particles.iter_mut()).for_each(|(next, particle)| particle.next = next);
        Self { particles, now: 0, overflows, live: 0, free: 0 }
    }

    /// How many are alive, those of sleeping emitters included.
    pub fn live(&self) -> u32 {
        self.live
    }

    pub(super) fn room(&self) -> u32 {
        self.particles.len() as u32 - self.live
    }

    /// There must be room.
    #[inline(always)]
    pub(super) fn add(&mut self, emitter: &mut Emitter, particle: Particle) {
        let (index, particle) = (self.free, Particle { next: Particle::NONE, ..particle });
        self.free = core::mem::replace(&mut self.particles[usize::from(index)], particle).next;
        match emitter.count {
            0 => emitter.oldest = index,
            _ => self.particles[usize::from(emitter.youngest)].next = index,
        }
        (emitter.youngest, emitter.count) = (index, emitter.count + 1);
        self.live += 1;
    }

    /// Asks of each of an emitter's particles, oldest first, whether it lives. `None` keeps it and
    /// all the younger ones.
    #[inline(always)]
    pub(super) fn retain(
        &mut self,
        emitter: &mut Emitter,
        mut lives: impl FnMut(&mut Particle) -> Option<bool>,
    ) {
        let (mut older, mut index) = (Particle::NONE, emitter.oldest);
        while let Some(particle) = self.particles.get_mut(usize::from(index)) {
            let younger = particle.next;
            match lives(particle) {
                None => return,
                Some(true) => older = index,
                Some(false) => self.remove(emitter, older, index),
            }
            index = younger;
        }
    }

    #[inline(never)]
    fn remove(&mut self, emitter: &mut Emitter, older: u16, index: u16) {
        let younger = core::mem::replace(&mut self.particles[usize::from(index)].next, self.free);
        match self.particles.get_mut(usize::from(older)) {
            Some(older) => older.next = younger,
            None => emitter.oldest = younger,
        }
        if younger == Particle::NONE {
            emitter.youngest = older;
        }
        (self.free, self.live, emitter.count) = (index, self.live - 1, emitter.count - 1);
    }
}
