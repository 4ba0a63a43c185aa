use crate::diagnostic::Spanned;
use crate::document::Reference;
use crate::document::json::{choice, record, within};

record! {
    /// Lets a player use what it faces. A player with none uses what it is near, and prefers what it faces.
    pub struct InteractionRay as "interaction_ray" {
        /// Whether it finds anything.
        enabled: bool = true;
        /// A line, or a sphere moved along that line.
        cast_mode: CastMode;
        /// Its reach in metres.
        distance: f32 = 2.0, within(0.01, 500.0);
        /// Of the sphere.
        radius: f32 = 0.3, within(0.01, 50.0);
        /// The text for interactables that have none of their own.
        prompt: Spanned<String> = String::from("Interact").into();
        /// The only object that it finds. That needs no `interactable`.
        target: Option<Spanned<Reference>>;
        /// The Lua function for interactables that name none.
        function_name: Spanned<String> = String::from("interact").into();
        /// Whether a solid collider in between hides a target.
        require_line_of_sight: bool = true;
    }
}

choice! {
    pub enum CastMode {
        Ray = "ray",
        Sphere = "sphere",
    }
}
