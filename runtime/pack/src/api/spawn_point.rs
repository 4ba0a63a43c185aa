crate::lua_table! {
    /// Objects that have a `spawn_point`.
    pub enum SpawnPoint as "SpawnPoint" {
        /// The spawn point with this id, or without one the first default one.
        fn Find(id: "string?") -> "GameObject?";
    }
}
