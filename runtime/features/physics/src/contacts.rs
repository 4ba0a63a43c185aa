//! Going through a step's contacts, while whoever hears of them may change the scene.

use greybox_pack::ObjectId;
use greybox_scene::objects::Objects;

use crate::Physics;
use crate::records::collider::{Phase, Touch, TouchFlags};

/// Ended contacts are reported first, and lasting ones last.
const PHASES: [Phase; 3] = [Phase::EXIT, Phase::ENTER, Phase::STAY];

/// Two objects whose colliders have begun to touch, still do, or have parted.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub(crate) objects: [ObjectId; 2],
    pub(crate) phase: Phase,
    pub(crate) is_trigger: bool,
}

/// How far the contacts have been gone through. The default is before the first.
#[derive(Default)]
pub struct ContactCursor {
    phase: usize,
    index: usize,
}

impl Physics<'_> {
    /// The next contact of the last step that is to be reported.
    #[inline]
    pub fn next_contact(
        &mut self,
        cursor: &mut ContactCursor,
        objects: &Objects,
    ) -> Option<Contact> {
        while let Some(&phase) = PHASES.get(cursor.phase) {
            while let Some(&touch) = self.touches.current().get(cursor.index) {
                cursor.index += 1;
                if touch.phase != phase {
                    continue;
                }
                // An earlier report may have taken one of the two away.
                let contact @ Contact { objects: [a, b], .. } = self.contact(touch);
                if phase == Phase::EXIT || objects.is_active(a) && objects.is_active(b) {
                    return Some(contact);
                }
                if phase == Phase::ENTER {
                    self.touches.forget(cursor.index - 1);
                }
            }
            *cursor = ContactCursor { phase: cursor.phase + 1, index: 0 };
        }
        None
    }

    /// Ends one of a doomed object's contacts, so that it is reported while scripts can still read
    /// the object. `None` once it has no more.
    #[inline(never)]
    pub fn end_contact_of(&mut self, doomed: ObjectId) -> Option<Contact> {
        let contacts = self.touches.current().iter().map(|&touch| self.contact(touch));
        let (index, contact) = contacts
            .enumerate()
            .find(|(_, it)| it.phase != Phase::EXIT && it.objects.contains(&doomed))?;
        self.touches.forget(index);
        Some(Contact { phase: Phase::EXIT, ..contact })
    }

    fn contact(&self, Touch { pair: [a, b], phase, flags }: Touch) -> Contact {
        let objects = [self.colliders.get(a).object, self.colliders.get(b).object];
        Contact { objects, phase, is_trigger: flags.contains(TouchFlags::TRIGGER) }
    }
}
