//! Players: the input, the motor and the controller of one object.

use bytemuck::Zeroable;
use greybox_console::pad::Buttons;
use greybox_pack::math::Angle;
use greybox_players::player::USUAL_DEAD_ZONE;
use greybox_players::records::{Player, PlayerActions, PlayerFlags, Scheme};
use greybox_scene::action::Action;

use super::fields::{ControlScheme, PlayerScheme};
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::features::Components;
use crate::fixed;
use crate::scene::hierarchy::Entry;
use crate::scene::{Actions, Context};

pub(crate) fn bake(context: Context, diagnostics: &mut Diagnostics) -> Vec<Player> {
    let players = context.hierarchy.entries().iter().filter(|it| it.object.components.is_player());
    let records = players.map(|entry| {
        check_scheme(entry, diagnostics);
        record(entry, context, diagnostics)
    });
    records.collect()
}

/// The controller decides where it and the input disagree.
pub(crate) fn scheme(components: &Components) -> PlayerScheme {
    let written = components.player_input.as_ref().and_then(|it| Some(it.scheme.as_ref()?.value));
    if components.first_person_controller.is_some() {
        return PlayerScheme::FirstPerson;
    }
    let Some(controller) = &components.third_person_controller else {
        return written.unwrap_or(PlayerScheme::FirstPerson);
    };
    match (controller.control_scheme.as_deref(), written) {
        (Some(ControlScheme::Tank), _) | (None, Some(PlayerScheme::Tank)) => PlayerScheme::Tank,
        _ => PlayerScheme::CameraRelative,
    }
}

fn check_scheme(entry: &Entry, diagnostics: &mut Diagnostics) {
    let (components, name) = (&entry.object.components, &entry.object.name);
    if let (Some(_), Some(third)) =
        (&components.first_person_controller, &components.third_person_controller)
    {
        let problem = Diagnostic::error(format!(
            "\"{name}\" has both a first- and a third-person controller"
        ))
        .cure("keep one; Player.SetScheme and CameraRig.SetMode switch views in play");
        diagnostics.push(problem.at(&third.span));
    } else if let Some(written) = components.player_input.as_ref().and_then(|it| it.scheme.as_ref())
        && written.value != scheme(components)
    {
        let problem =
            Diagnostic::warning(format!("the controller of \"{name}\" overrules this scheme"));
        diagnostics.push(problem.at(&written.span).cure("remove it, or make the two agree"));
    }
}

fn record(entry: &Entry, context: Context, diagnostics: &mut Diagnostics) -> Player {
    let (components, actions) = (&entry.object.components, context.actions);
    let (input, motor, scheme) = (components.input(), components.motor(), scheme(components));
    let mut flags = PlayerFlags::empty();
    flags.set(PlayerFlags::ENABLED, input.enabled);
    flags.set(PlayerFlags::RESPAWNS, motor.respawn);
    flags.set(PlayerFlags::DPAD_TURNS, input.dpad_turns);
    flags.set(PlayerFlags::ALLOWS_FOR_WEAR, input.dead_zone.is_none());
    flags.set(PlayerFlags::MAY_RUN, motor.allow_run);
    flags.set(PlayerFlags::OWN_BACK_SPEED, motor.back_speed.is_some());
    let quick_turn = input.quick_turn_button.as_ref().map(|it| buttons(it, actions, diagnostics));
    let quick_turn_steps = (motor.quick_turn_seconds * context.ticks_per_second).round() as u16;
    let actions = PlayerActions {
        quick_turn: Action::buttons(quick_turn.unwrap_or_default()),
        walk: axes(&input.move_action, actions, diagnostics),
        look: axes(&input.look_action, actions, diagnostics),
        run: Action::buttons(buttons(&input.run_button, actions, diagnostics)),
        jump: Action::buttons(buttons(&input.jump_button, actions, diagnostics)),
    };
    let up = if input.invert_look_y { -1.0 } else { 1.0 };
    let usual_turn = if scheme == PlayerScheme::CameraRelative { 720.0 } else { 150.0 };
    let back = entry.axes().z_axis;
    let yaw = Angle::from_degrees(fixed::number(back.x.atan2(back.z).to_degrees()));
    Player {
        object: entry.id,
        flags,
        scheme: match scheme {
            PlayerScheme::FirstPerson => Scheme::FIRST_PERSON,
            PlayerScheme::Tank => Scheme::TANK,
            PlayerScheme::CameraRelative => Scheme::CAMERA_RELATIVE,
        },
        port: input.pad as u16 - 1,
        actions,
        dead_zone: input.dead_zone.map_or(USUAL_DEAD_ZONE, fixed::number),
        look_sensitivity: [input.look_sensitivity_x, up * input.look_sensitivity_y]
            .map(fixed::number),
        move_speed: fixed::number(motor.move_speed),
        run_speed: fixed::number(motor.run_speed),
        back_speed: fixed::number(motor.back_speed.unwrap_or_default()),
        quick_turn_steps: quick_turn_steps.max(1),
        turn_speed: fixed::number(motor.turn_speed.unwrap_or(usual_turn)),
        acceleration: fixed::number(motor.acceleration),
        jump_height: fixed::number(motor.jump_height),
        home: fixed::vector(entry.position()),
        home_yaw: yaw,
        ..Player::zeroed()
    }
}

pub(crate) fn axes(
    name: &Spanned<String>,
    actions: &Actions,
    diagnostics: &mut Diagnostics,
) -> Action {
    let action = diagnostics.take(actions.resolve(name));
    if action.is_some_and(|it| it == Action::buttons(it.buttons) && !it.buttons.is_empty()) {
        let problem = Diagnostic::error(format!("the action \"{}\" has no axes", name.value))
            .cure("name one with a stick or with direction buttons, such as \"move\" or \"look\"");
        diagnostics.push(problem.at(&name.span));
    }
    action.unwrap_or_default()
}

/// The buttons of an action, which may have none so as to switch something off.
pub(crate) fn buttons(
    name: &Spanned<String>,
    actions: &Actions,
    diagnostics: &mut Diagnostics,
) -> Buttons {
    let action = diagnostics.take(actions.resolve(name)).unwrap_or_default();
    if action.buttons.is_empty() && action != Action::default() {
        let problem = Diagnostic::error(format!("the action \"{}\" has only axes", name.value))
            .cure("name a button, or an action that has \"buttons\"");
        diagnostics.push(problem.at(&name.span));
    }
    action.buttons
}
