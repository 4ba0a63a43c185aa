crate::lua_table! {
    /// Agents, and the surfaces that they walk on. `on` is a surface or one of its agents; by default
    /// the scene's first surface. A path's status is `"complete"`, `"partial"` or `"unreachable"`.
    pub enum NavMesh as "NavMesh" {
        /// Sends an agent to a point. Its patrol, chase or flight waits until `OnArrived`.
        fn SetDestination(agent: "GameObject", point: "Vector3");
        /// Makes an agent stand, until it is sent somewhere or resumed.
        fn Stop(agent: "GameObject");
        /// Hands an agent back to its patrol, chase or flight.
        fn Resume(agent: "GameObject");
        /// The status of an agent's path, or `"pending"` while that is searched for, or `"none"`.
        fn GetStatus(agent: "GameObject") -> "string";
        /// The metres along its path that an agent has yet to go, as far as they are planned.
        fn GetRemainingDistance(agent: "GameObject") -> "number";
        /// An agent's present speed, in metres a second.
        fn GetSpeed(agent: "GameObject") -> "number";
        /// Sets an agent's top speed, until its patrol, chase or flight sets its own.
        fn SetSpeed(agent: "GameObject", speed: "number");
        /// Sets how many metres short of its destination an agent stops.
        fn SetStoppingDistance(agent: "GameObject", distance: "number");
        /// A disabled agent leaves its object alone.
        fn SetEnabled(agent: "GameObject", enabled: "boolean");
        /// `"idle"`, `"patrol"`, `"chase"`, `"flee"` or `"return"`.
        fn GetActivity(agent: "GameObject") -> "string";
        /// Searches at once, however long that takes. Gives the corners from the start on, and the
        /// status.
        fn FindPath(from: "Vector3", to: "Vector3", on: "GameObject?") -> "Vector3[]", "string";
        /// The point of the surface that is nearest, within `range` metres or 2.
        fn NearestPoint(point: "Vector3", range: "number?", on: "GameObject?") -> "Vector3?";
        /// Whether an agent could walk straight from one point to the other, and how far it would get.
        fn CanWalk(from: "Vector3", to: "Vector3", on: "GameObject?") -> "boolean", "Vector3?";
        /// Closes or opens a `navigation_modifier` of the type `door`.
        fn SetBlocked(door: "GameObject", blocked: "boolean");
        /// That door's switch.
        fn IsBlocked(door: "GameObject") -> "boolean";
    }
}

crate::lua_table! {
    /// Objects that have a `perceiver` or a `perceivable`.
    pub enum Perception as "Perception" {
        /// Whether the perceiver saw `other` at its last look.
        fn CanSee(perceiver: "GameObject", other: "GameObject") -> "boolean";
        /// What it knows of `other`, or else of the hostile thing that it sensed last: that object,
        /// and where it was.
        fn Recall(perceiver: "GameObject", other: "GameObject?") -> "GameObject?", "Vector3?";
        /// Empties its memory, and raises no event.
        fn Forget(perceiver: "GameObject");
        /// A disabled perceiver senses nothing new.
        fn SetEnabled(perceiver: "GameObject", enabled: "boolean");
        /// Sets how many metres it sees.
        fn SetSightRange(perceiver: "GameObject", range: "number");
        /// A hidden perceivable is neither seen nor heard.
        fn SetHidden(perceivable: "GameObject", hidden: "boolean");
        /// Calls `OnHear` on the perceivers within `range` metres, who take `source` to be there.
        fn MakeNoise(point: "Vector3", range: "number", source: "GameObject?");
    }
}
