crate::lua_table! {
    /// The project's scenes.
    pub enum Scene as "Scene" {
        /// Fades out, and then changes to a scene. The player starts at the spawn point named
        /// `spawn`. Once a change has been asked for, later calls do nothing.
        fn Load(name: "SceneName", spawn: "SpawnName?");
        /// Starts this scene afresh, by default at the spawn point that it was entered by.
        fn Reload(spawn: "SpawnName?");
        /// This scene's name.
        fn GetName() -> "string";
        /// The `spawn` that this scene was loaded with.
        fn GetSpawn() -> "string?";
        /// Whether the scene is fading out for another.
        fn IsLeaving() -> "boolean";
    }
}
