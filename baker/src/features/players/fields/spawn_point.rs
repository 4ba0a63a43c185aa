use crate::diagnostic::Spanned;
use crate::document::json::record;

record! {
    /// A place for a player to start or respawn, facing the object's −Z.
    pub struct SpawnPoint as "spawn_point" {
        /// What scripts call it; by default the object's name.
        spawn_id: Option<Spanned<String>>;
        /// Whether a player starts here when no other is asked for; by default, if it has no `spawn_id`.
        default_spawn: Option<bool>;
    }
}
