use crate::diagnostic::Spanned;
use crate::document::json::{REQUIRED, record};

record! {
    /// Carries the object on a bone of its parent's `animator`. Its own transform is then from
    /// that bone.
    pub struct BoneAttachment as "bone_attachment" {
        /// The name of a bone or another node of the model.
        bone: Spanned<String>, REQUIRED;
        /// Whether it follows while the camera faces away. By default it does, unless it and its
        /// children have only mesh renderers.
        follow_unseen: Option<bool>;
    }
}
