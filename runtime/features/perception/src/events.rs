//! A step of the perceivers, which pauses at everything that they notice.

use greybox_gate::gate;
use greybox_pack::ObjectId;
use greybox_pack::math::Vec3;
use greybox_physics::collision::Colliders;
use greybox_scene::objects::Objects;

use crate::{Change, Perception};

/// Something that a perceiver has noticed.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub(crate) perceiver: ObjectId,
    pub(crate) change: Change,
    /// None for a noise that nothing made.
    pub(crate) source: Option<ObjectId>,
    /// Where it was heard.
    pub(crate) position: Vec3,
}

/// How far a step has come.
pub struct Cursor {
    perceiver: Option<usize>,
    perceivable: usize,
}

impl Perception<'_> {
    /// Starts a step. [`Self::next_event`] does the rest.
    #[gate(perception, perceivers)]
    pub fn begin_step(&mut self, objects: &mut Objects) -> Cursor {
        self.steps = self.steps.wrapping_add(1);
        self.listen(objects);
        Cursor { perceiver: self.next_to_look(0, self.steps, objects), perceivable: 0 }
    }

    /// Goes on with the step until something is noticed. `None` ends it.
    #[gate(perception, perceivers)]
    pub fn next_event(
        &mut self,
        cursor: &mut Cursor,
        colliders: &mut Colliders,
        objects: &mut Objects,
    ) -> Option<Event> {
        loop {
            let index = cursor.perceiver?;
            for other in cursor.perceivable..self.perceivables.len() {
                colliders.sync(objects);
                if let Some(change) = self.look(index, other, colliders, objects) {
                    cursor.perceivable = other + 1;
                    let (perceiver, source) =
                        (self.perceivers[index].object, self.perceivables[other].object);
                    let position = objects.world_position(source);
                    return Some(Event { perceiver, change, source: Some(source), position });
                }
            }
            *cursor = Cursor {
                perceiver: self.next_to_look(index + 1, self.steps, objects),
                perceivable: 0,
            };
        }
    }
}
