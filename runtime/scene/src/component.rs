//! Finding an object's records in a section that is sorted by object.

use core::ops::Range;

use greybox_pack::ObjectId;

/// A record that belongs to one object.
pub trait Component: Copy {
    /// The key that its section is sorted by.
    fn owner(&self) -> ObjectId;
    /// For a copy that [`reset`] has made for another object.
    fn set_owner(&mut self, owner: ObjectId);
}

/// Implements [`Component`] for records that have an `object` field.
#[macro_export]
macro_rules! components {
    ($($record:ty),* $(,)?) => {$(
        impl $crate::component::Component for $record {
            fn owner(&self) -> greybox_pack::ObjectId {
                self.object
            }

            fn set_owner(&mut self, owner: greybox_pack::ObjectId) {
                self.object = owner;
            }
        }
    )*};
}

/// The indices of an object's records, by binary search. Empty if it has none.
#[inline(never)]
pub fn range_of<T: Component>(records: &[T], object: ObjectId) -> Range<usize> {
    let first = records.partition_point(|record| record.owner() < object);
    first..first + records[first..].iter().take_while(|record| record.owner() == object).count()
}

/// The records that [`range_of`] finds.
pub fn of<T: Component>(records: &mut [T], object: ObjectId) -> &mut [T] {
    let range = range_of(records, object);
    &mut records[range]
}

/// Gives a pooled object the records of its template.
#[inline]
pub fn reset<T: Component>(records: &mut [T], object: ObjectId, template: ObjectId) {
    // Pooled objects come last, so one comparison passes over a section that has none.
    if records.last().is_some_and(|last| last.owner() >= object) {
        for (to, from) in range_of(records, object).zip(range_of(records, template)) {
            records[to] = records[from];
            records[to].set_owner(object);
        }
    }
}

components!(crate::records::Camera);
