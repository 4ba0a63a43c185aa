use crate::document::json::{choice, record};

record! {
    /// What the object's collider means to surfaces, where it stands as the scene starts.
    pub struct NavigationModifier as "navigation_modifier" {
        /// An `obstacle` is never stood on. A `walkable` one is. Of a `platform` only the top counts.
        /// A `walk_off` trigger lets agents drop from the ledges in it. A `door` blocks while it is
        /// closed, and `ignore` leaves the collider out.
        r#type: ModifierType;
        /// Whether a door starts closed.
        blocked: bool = true;
    }
}

choice! {
    pub enum ModifierType {
        Obstacle = "obstacle",
        Walkable = "walkable",
        Platform = "platform",
        WalkOff = "walk_off",
        Door = "door",
        Ignore = "ignore",
    }
}
