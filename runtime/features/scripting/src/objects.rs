//! The fields of objects, and the callbacks of scripts.

greybox_script::lua_objects! {
    /// A field that every object has.
    pub enum Field {
        /// Metres from the parent, in the parent's space.
        Position as "position": "Vector3";
        /// Degrees about x, y and z, relative to the parent, as in a scene file.
        /// [Angles wrap](scripts.md#moving-and-turning).
        Rotation as "rotation": "Vector3";
        /// Size factors, relative to the parent.
        Scale as "scale": "Vector3";
        /// The position in the world.
        WorldPosition as "world_position": "Vector3";
        /// Where the object's −Z points in the world. Read-only.
        Forward as "forward": "Vector3";
        /// Where the object's +X points in the world. Read-only.
        Right as "right": "Vector3";
        /// Where the object's +Y points in the world. Read-only.
        Up as "up": "Vector3";
        /// What the scene or prefab calls it. Read-only.
        Name as "name": "string";
        /// The object that it moves with. Read-only: use `SetParent`.
        Parent as "parent": "GameObject?";
        /// The object's own switch.
        Enabled as "enabled": "boolean";
        /// Whether the object and all its ancestors are enabled. Read-only.
        Active as "active": "boolean";
        /// False from the moment that it is destroyed. This field can always be read.
        Exists as "exists": "boolean";
        /// The running script's properties, or on another object those of its first script.
        Properties as "properties": "table";
    }

    /// A function of a script that the engine calls.
    pub enum Callback {
        /// Runs once, when the object first becomes active.
        fn Awake(self: "GameObject");
        /// Runs whenever the script and its object have both become enabled.
        fn OnEnable(self: "GameObject");
        /// Runs once, before the script's first update.
        fn Start(self: "GameObject");
        /// Runs before each step of the world. `dt` is a tick's length at any time scale.
        fn FixedUpdate(self: "GameObject", dt: "number");
        /// Runs every tick. `dt` is the game time since the last, so 0 in a pause.
        fn Update(self: "GameObject", dt: "number");
        /// Runs every tick, after everything has moved.
        fn LateUpdate(self: "GameObject", dt: "number");
        /// Runs when the object's collider begins to touch another.
        fn OnCollisionEnter(self: "GameObject", other: "GameObject");
        /// Runs in each later step that the two touch.
        fn OnCollisionStay(self: "GameObject", other: "GameObject");
        /// Runs when the two part.
        fn OnCollisionExit(self: "GameObject", other: "GameObject");
        /// Runs on both objects when a collider enters a trigger.
        fn OnTriggerEnter(self: "GameObject", other: "GameObject");
        /// Runs in each later step that it is inside.
        fn OnTriggerStay(self: "GameObject", other: "GameObject");
        /// Runs when it leaves.
        fn OnTriggerExit(self: "GameObject", other: "GameObject");
        /// Runs when a clip or a state that does not loop ends. An object with no script passes it
        /// to its nearest ancestor that has one.
        fn OnAnimationFinished(self: "GameObject", name: "string");
        /// Runs when the object's timeline reaches its end.
        fn OnTimelineFinished(self: "GameObject", skipped: "boolean");
        /// Runs when the object's agent has come to the end of its path, or has found none.
        fn OnArrived(self: "GameObject", status: "string");
        /// Runs when its agent begins to `"patrol"`, `"chase"`, `"flee"`, `"return"` or be `"idle"`.
        fn OnActivityChanged(self: "GameObject", activity: "string");
        /// Runs when its chase brings it within `catch_distance`.
        fn OnCatch(self: "GameObject", other: "GameObject");
        /// Runs when the object's perceiver catches sight of something.
        fn OnSee(self: "GameObject", other: "GameObject");
        /// Runs when it no longer sees it.
        fn OnLoseSight(self: "GameObject", other: "GameObject");
        /// Runs when it hears a noise, or begins to hear something that it does not see.
        fn OnHear(self: "GameObject", point: "Vector3", source: "GameObject?");
        /// Runs when its memory of something has run out.
        fn OnForget(self: "GameObject", other: "GameObject");
        /// Runs when the object falls asleep, because it is beyond the distance of a `sleep`.
        fn OnSleep(self: "GameObject");
        /// Runs when it wakes, before its next update.
        fn OnWake(self: "GameObject");
        /// Runs when the script or its object is disabled, and when the object is destroyed.
        fn OnDisable(self: "GameObject");
        /// Runs at the end of the tick in which the object is destroyed.
        fn OnDestroy(self: "GameObject");
        /// Runs when the scene has faded out for another, which calls no `OnDisable` or `OnDestroy`.
        fn OnSceneExit(self: "GameObject");
    }
}

impl Callback {
    /// Its bit in [`crate::records::Behaviour::callbacks`].
    pub const fn bit(self) -> u32 {
        const { assert!(Self::ALL.len() <= 32) };
        1 << self as u32
    }
}
