crate::lua_table! {
    /// Queries of the colliders, as they are at the moment of the call. A `Hit` is a table with
    /// `object`, `point`, `normal` and `distance`. A `Filter` is a table with any of `layers` (a
    /// list), `triggers` (true to find them too) and `ignore` (an object, with its dynamic children).
    pub enum Physics as "Physics" {
        /// The first collider along a ray, within 100 m by default. It ignores one that it starts in.
        fn Raycast(origin: "Vector3", direction: "Vector3", distance: "number?", filter: "Filter?") -> "Hit?";
        /// The first collider that a moving sphere meets. `distance` is how far its centre got.
        fn SphereCast(origin: "Vector3", radius: "number", direction: "Vector3", distance: "number?", filter: "Filter?") -> "Hit?";
        /// Every collider in a sphere. `distance` is how deep they overlap.
        fn OverlapSphere(center: "Vector3", radius: "number", filter: "Filter?") -> "Hit[]";
        /// Every collider in an upright capsule.
        fn OverlapCapsule(center: "Vector3", radius: "number", height: "number", filter: "Filter?") -> "Hit[]";
        /// Every collider in a box, which `rotation` turns in degrees.
        fn OverlapBox(center: "Vector3", size: "Vector3", rotation: "Vector3?", filter: "Filter?") -> "Hit[]";
        /// Where two colliders touch, if they do. The normal points out of `other`.
        fn GetContact(object: "GameObject", other: "GameObject") -> "Hit?";
        /// What pulls rigid bodies, in metres a second squared.
        fn GetGravity() -> "Vector3";
        /// Sets that, and wakes every body.
        fn SetGravity(gravity: "Vector3");
    }
}
