use glam::Vec2;

use crate::diagnostic::Spanned;
use crate::document::Reference;
use crate::document::json::{REQUIRED, record};
use crate::document::values::LENGTH;

record! {
    /// A rectangular opening between two rooms, centred on its object and in its XY plane.
    pub struct Portal as "portal" {
        /// The room that looks through it.
        from: Spanned<Reference>, REQUIRED;
        /// The room that it shows.
        to: Spanned<Reference>, REQUIRED;
        /// Width and height in metres.
        size: Vec2 = Vec2::splat(2.0), LENGTH;
        /// A disabled portal connects nothing.
        enabled: bool = true;
        /// A closed portal hides what is behind it.
        open: bool = true;
        /// Whether `to` also sees `from`.
        two_sided: bool = true;
    }
}
