//! The Lua API: a file for each table in `greybox_pack::api`, and `fields` for objects' fields.

mod animator;
mod application;
mod arguments;
mod audio;
mod camera;
mod camera_rig;
mod camera_zone;
mod character_controller;
mod collider;
mod debug;
mod events;
mod fields;
mod fog;
mod game_object;
mod input;
mod interactable;
mod interaction_ray;
mod light;
mod music;
mod navigation;
mod particle_system;
mod perception;
mod physics;
mod player;
mod portal;
mod ranges;
mod record;
mod renderer;
mod rigid_body;
mod save;
mod scene;
mod screen;
mod script;
mod spawn_point;
mod state;
mod time;
mod timeline;
mod transform;
mod ui;

use greybox_hal::log;
use greybox_pack::api::{self, Field, Table};
use greybox_script::{Handle, Host, Native, Result, Value, Vm};

pub use self::arguments::*;
pub use self::record::{new_record, record_argument};
pub use self::save::report as report_save;
use crate::game::Game;

/// Hands a call to the function that serves its table.
macro_rules! dispatch {
    ($game:ident, $vm:ident, $native:ident, { $($table:ident => $call:path,)* }) => {
        match Table::from_index($native.table.into()) {
            $(Some(Table::$table) => {
                api::$table::from_index($native.function.into()).map_or(Ok(0), |it| $call($game, $vm, it))
            })*
            None => Ok(0),
        }
    };
}

impl Host for Game<'_> {
    fn call(&mut self, vm: &mut Vm, native: Native) -> Result<u32> {
        dispatch!(self, vm, native, {
            Animator => animator::call,
            Application => application::call,
            Audio => audio::call,
            AudioSource => audio::call_for_source,
            Camera => camera::call,
            CameraRig => camera_rig::call,
            CameraZone => camera_zone::call,
            CharacterController => character_controller::call,
            Collider => collider::call,
            Coroutines => time::call_for_coroutine,
            Debug => debug::call,
            Events => events::call,
            Fog => fog::call,
            GameObject => game_object::call,
            Input => input::call,
            Interactable => interactable::call,
            InteractionRay => interaction_ray::call,
            Light => light::call,
            Music => music::call,
            NavMesh => navigation::call,
            Perception => perception::call,
            Physics => physics::call,
            Player => player::call,
            ParticleSystem => particle_system::call,
            Portal => portal::call,
            Renderer => renderer::call,
            RigidBody => rigid_body::call,
            Save => save::call,
            Scene => scene::call,
            Screen => screen::call,
            Script => script::call,
            SpawnPoint => spawn_point::call,
            State => state::call,
            Time => time::call,
            Timeline => timeline::call,
            Transform => transform::call,
            TransformAnimator => animator::call_for_transform,
            UI => ui::call,
        })
    }

    fn get_field(&mut self, vm: &mut Vm, object: Handle, key: Value) -> Result<Value> {
        fields::get(self, vm, object, key)
    }

    fn set_field(&mut self, vm: &mut Vm, object: Handle, key: Value, value: Value) -> Result<()> {
        fields::set(self, vm, object, key, value)
    }

    #[unsafe(link_section = ".text.lua_glue")]
    fn direct_field(&mut self, object: Handle, to_write: bool) -> Option<&mut [i32; 3]> {
        let id = self.roster.holder(object.number())?;
        self.world.objects.lend_position(id, to_write).map(bytemuck::cast_mut)
    }

    fn is_copied(&self, key: Value) -> bool {
        Field::from_key(key).is_some()
    }

    fn describe(&mut self, vm: &mut Vm, object: Handle) -> Result<Value> {
        match self.roster.holder(object.number()) {
            Some(id) => vm.format("GameObject: {}", &[self.name_of(id)]),
            None => vm.format("destroyed GameObject", &[]),
        }
    }

    fn print(&mut self, line: &[u8]) {
        log::write(line);
        log::write(b"\n");
    }
}
