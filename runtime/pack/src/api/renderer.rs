crate::lua_table! {
    /// Objects that have a `mesh_renderer`.
    pub enum Renderer as "Renderer" {
        /// Shows or hides the mesh, and leaves the object's other components running.
        fn SetVisible(object: "GameObject", visible: "boolean");
        /// Whether the mesh is switched on, on the screen or not.
        fn IsVisible(object: "GameObject") -> "boolean";
        /// Multiplies the colours of an object that is not static. White restores them.
        fn SetTint(object: "GameObject", color: "Color");
    }
}
