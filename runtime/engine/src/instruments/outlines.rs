//! Paths, portals and colliders, as lines over the picture.

use greybox_game::Game;
use greybox_game::instruments::Instruments as Fitted;
use greybox_hal::gpu::command::rgb;
use greybox_pack::Fixed;
use greybox_pack::math::Vec3;
use greybox_physics::collision::query::Filter;
use greybox_physics::convex::{Convex, ConvexKind};
use greybox_physics::records::collider::ColliderFlags;
use greybox_render::records::room::PortalFlags;
use greybox_render::sketch::Sketch;
use greybox_scene::camera::Viewpoint;

/// Colliders farther off than this would hide the near ones.
const RANGE: Fixed = Fixed::lit("10");

pub(crate) fn draw(sketch: &mut Sketch, game: &mut Game, layers: Fitted) {
    let Some(eye) = &game.scene.viewpoint() else { return };
    if layers.contains(Fitted::PATHS) {
        for agent in
            game.navigation.agents.iter().filter(|it| game.scene.objects.is_active(it.object))
        {
            game.navigation.way_ahead(agent).fold(agent.position, |from, to| {
                sketch.line(rgb(255, 0, 255), eye, from, to);
                to
            });
        }
    }
    if layers.contains(Fitted::PORTALS) {
        for portal in &*game.scenery.rooms.portals {
            let (pose, [x, y]) = (game.scene.objects.world(portal.object), portal.half_size);
            let corners = [(-x, -y), (x, -y), (x, y), (-x, y)];
            let corners = corners.map(|(x, y)| pose.place(Vec3::new(x, y, Fixed::ZERO)));
            let is_open = portal.flags.contains(PortalFlags::ENABLED | PortalFlags::OPEN);
            sketch.outline(if is_open { rgb(0, 255, 255) } else { rgb(255, 0, 0) }, eye, &corners);
        }
    }
    if layers.contains(Fitted::COLLIDERS) {
        let (colliders, reach) = (&game.physics.colliders, Vec3::splat(RANGE));
        let window = colliders.window(eye.position - reach, eye.position + reach);
        let everything = Filter { triggers: true, ..Filter::SOLIDS };
        colliders.gather(window, &everything, &game.scene.objects, &mut |piece| {
            let is_trigger = colliders.flags(piece.id.collider).contains(ColliderFlags::TRIGGER);
            draw_piece(sketch, rgb(if is_trigger { 255 } else { 0 }, 255, 0), eye, piece.shape);
        });
    }
}

#[inline(never)]
fn place(piece: &Convex, x: Fixed, y: Fixed, z: Fixed) -> Vec3 {
    let along = |(axis, length)| piece.axis(axis).times(length);
    [x, y, z].into_iter().enumerate().map(along).fold(piece.origin, |sum, part| sum + part)
}

fn draw_piece(sketch: &mut Sketch, color: u32, eye: &Viewpoint, piece: &Convex) {
    const ZERO: Fixed = Fixed::ZERO;
    let (Vec3 { x, y, z }, radius) = (piece.size, piece.radius());
    let face = |z| [(-x, -y), (x, -y), (x, y), (-x, y)].map(|(x, y)| place(piece, x, y, z));
    match piece.kind {
        ConvexKind::TRIANGLE => {
            let corners = [(-x, ZERO), (ZERO, y), (z, ZERO)];
            sketch.outline(color, eye, &corners.map(|(x, y)| place(piece, x, y, ZERO)));
        }
        ConvexKind::RECTANGLE => sketch.outline(color, eye, &face(ZERO)),
        ConvexKind::BOX => {
            let faces = [face(-z), face(z)];
            faces.iter().for_each(|face| sketch.outline(color, eye, face));
            faces[0].into_iter().zip(faces[1]).for_each(|(a, b)| sketch.line(color, eye, a, b));
        }
        _ => {
            let top = y + radius;
            let ring =
                [(radius, y), (ZERO, top), (-radius, y), (-radius, -y), (ZERO, -top), (radius, -y)];
            sketch.outline(color, eye, &ring.map(|(out, y)| place(piece, out, y, ZERO)));
            sketch.outline(color, eye, &ring.map(|(out, y)| place(piece, ZERO, y, out)));
        }
    }
}
