//! Objects that the pad flies.

use greybox_console::pad::Buttons;
use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::math::{Angle, Direction, Quat, Unit};
use greybox_scene::Scene;
use greybox_scene::input::steadied;

use crate::records::FlyCamera;

/// Of each axis of a steadied stick.
const DEAD_ZONE: i32 = 24;
/// Pitch stops about 10° short of vertical, so the view never turns over.
const LEAST_UPRIGHT: Unit = Unit::from_bits(180 << 20);

#[gate(motion, fly_cameras)]
pub(crate) fn step(cameras: &[FlyCamera], scene: &mut Scene) {
    for camera in cameras {
        if camera.enabled.is_on() && scene.objects.is_active(camera.object) {
            fly(camera, scene);
        }
    }
}

fn fly(camera: &FlyCamera, scene: &mut Scene) {
    let (objects, pad) = (&mut scene.objects, &scene.input.step[0].pad);
    let axis = |less, more, stick| axis(pad.buttons, less, more, stick);
    let (left_stick, right_stick) = (steadied(pad.left_stick), steadied(pad.right_stick));
    let right = axis(Buttons::L1, Buttons::R1, left_stick.x);
    let back = axis(Buttons::UP, Buttons::DOWN, left_stick.y);
    let up = axis(Buttons::L2, Buttons::R2, 0);
    let yaw = -axis(Buttons::LEFT, Buttons::RIGHT, right_stick.x);
    let pitch = -axis(Buttons::TRIANGLE, Buttons::CROSS, right_stick.y);

    let id = camera.object;
    if yaw != 0 || pitch != 0 {
        let turn = |axis, amount| Quat::about(axis, Angle::from_degrees(camera.turn * amount));
        let upright = |rotation: Quat| rotation.axes().0[1].0[1];
        let yawed = turn(Direction::Y, yaw).then_local(objects.local(id).rotation);
        let pitched = yawed.then_local(turn(Direction::X, pitch));
        let allowed = upright(pitched) >= LEAST_UPRIGHT.min(upright(yawed));
        objects.set_rotation(id, if allowed { pitched } else { yawed });
    }
    if right != 0 || back != 0 || up != 0 {
        let local = objects.local(id);
        let [across, _, behind] = local.rotation.axes().0;
        let step = across.times(camera.stride * right)
            + behind.times(camera.stride * back)
            + Direction::Y.times(camera.stride * up);
        let wanted = local.position + step;
        let position = scene.keep_in_world(wanted);
        scene.objects.set_position(id, position);
    }
}

/// From −1 to 1, from a pair of buttons or else a stick.
fn axis(held: Buttons, less: Buttons, more: Buttons, stick: i8) -> Fixed {
    let pressed = i32::from(held.contains(more)) - i32::from(held.contains(less));
    if pressed != 0 {
        return Fixed::from_num(pressed);
    }
    let push = (i32::from(stick).abs().min(127) - DEAD_ZONE).max(0) * i32::from(stick.signum());
    Fixed::from_bits((push << 16) / (127 - DEAD_ZONE))
}
