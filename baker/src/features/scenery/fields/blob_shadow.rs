use crate::document::json::{record, within};
use crate::document::values::{COORDINATE, FRACTION};

record! {
    /// A soft round shadow on the floor below the object.
    pub struct BlobShadow as "blob_shadow" {
        /// In metres.
        radius: f32 = 0.5, within(0.01, 30.0);
        /// How dark its centre is.
        strength: f32 = 0.5, FRACTION;
        /// The world y that it lies at; by default that of the floor found below the object.
        ground_height: Option<f32>, COORDINATE;
    }
}
