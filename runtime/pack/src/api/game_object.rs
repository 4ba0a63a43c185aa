crate::lua_table! {
    /// Finding, arranging, spawning and destroying objects.
    pub enum GameObject as "GameObject", methods {
        /// The first object with this name or `Parent/Child` path, enabled or not.
        fn Find(path: "string") -> "GameObject?";
        /// The first object with this name or path among the descendants of `object`.
        fn FindChild(object: "GameObject", path: "string") -> "GameObject?";
        /// The first active object with this tag.
        fn FindWithTag(tag: "string") -> "GameObject?";
        /// A list of the active objects with this tag.
        fn FindAllWithTag(tag: "string") -> "GameObject[]";
        /// Whether the scene or prefab gives the object this tag.
        fn HasTag(object: "GameObject", tag: "string") -> "boolean";
        /// A list of the object's children.
        fn GetChildren(object: "GameObject") -> "GameObject[]";
        /// Makes the object the last child of `parent`, or with nil a root. It stays where it is in the world, unless `keep_world` is false.
        fn SetParent(object: "GameObject", parent: "GameObject?", keep_world: "boolean?");
        /// Takes an instance from the scene's pool of this name, and runs its `Awake` and `OnEnable`. Gives nil if all are in use.
        fn Spawn(pool: "PoolName", position: "Vector3?", rotation: "Vector3?") -> "GameObject?";
        /// Disables the object and its descendants at once, and destroys them when the tick ends.
        fn Destroy(object: "GameObject");
        /// Calls the global function `name` in each of the object's scripts that has one, with the object and up to 7 more arguments. Gives the last one's result.
        fn Invoke(object: "GameObject", name: "FunctionName", ...: "any") -> "any";
    }
}
