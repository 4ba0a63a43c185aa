//! Tests that bake a scene, boot the disc and assert on what happened.
