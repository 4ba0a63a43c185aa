crate::lua_table! {
    /// Named values that last from scene to scene: booleans, numbers, strings, vectors and tables of
    /// them, 8 KiB in all. Tables are copied on the way in and out.
    pub enum State as "State" {
        /// The value, or `default` if there is none.
        fn Get(key: "string", default: "any") -> "any";
        /// Keeps a value. Nil removes it.
        fn Set(key: "string", value: "any");
        /// A table of all values, as for `Save.Write`.
        fn GetAll() -> "table";
        /// Replaces all values with those of a table, as from `Save.Read`.
        fn SetAll(values: "table");
        /// Removes all values.
        fn Clear();
    }
}
