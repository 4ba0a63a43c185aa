crate::lua_table! {
    /// Objects that have a `rigid_body`. Every change wakes the body. None goes faster than 200
    /// metres a second along an axis.
    pub enum RigidBody as "RigidBody" {
        /// Metres a second, in the world.
        fn GetVelocity(object: "GameObject") -> "Vector3";
        /// Sets that.
        fn SetVelocity(object: "GameObject", velocity: "Vector3");
        /// Changes the velocity by the impulse over the mass.
        fn AddImpulse(object: "GameObject", impulse: "Vector3");
        /// Whether it is at rest and costs no time.
        fn IsSleeping(object: "GameObject") -> "boolean";
        /// Stops it until something disturbs it, or wakes it.
        fn SetSleeping(object: "GameObject", sleeping: "boolean");
        /// A kinematic body keeps its velocity, and nothing stops or pushes it.
        fn SetKinematic(object: "GameObject", kinematic: "boolean");
        /// Sets its kilograms, from 0.01 to 10,000.
        fn SetMass(object: "GameObject", mass: "number");
        /// Sets what multiplies gravity, from −10 to 10.
        fn SetGravityScale(object: "GameObject", scale: "number");
        /// Sets its bounce, from 0 to 1.
        fn SetBounce(object: "GameObject", bounce: "number");
        /// Sets its friction, from 0 to 10.
        fn SetFriction(object: "GameObject", friction: "number");
        /// Sets the share of its speed that it loses each second, from 0 to 100.
        fn SetDrag(object: "GameObject", drag: "number");
    }
}
