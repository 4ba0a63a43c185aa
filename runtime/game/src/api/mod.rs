//! The engine's Lua API: every feature's tables, and who serves each.

mod application;
mod scene;

use greybox_animation::lua as animation;
use greybox_audio::lua as audio;
use greybox_bytecode::api::Api;
use greybox_navigation::lua as navigation;
use greybox_particles::lua as particles;
use greybox_perception::lua as perception;
use greybox_physics::lua as physics;
use greybox_players::lua as players;
use greybox_saves::lua as saves;
use greybox_scenery as scenery;
use greybox_script::shortcuts::FieldLayout;
use greybox_script::{Config, Handle, Host, Native, Result, Value, Vm};
use greybox_scripting::arguments::ObjectArguments;
use greybox_scripting::lua as scripting;
use greybox_scripting::objects::{Callback, Field};
use greybox_scripting::{fields, vectors};
use greybox_state::lua as state;
use greybox_timelines::lua as timelines;
use greybox_ui::lua as ui;

use crate::Game;

/// Declares [`API`] from its tables, and `call`, which hands each function to what serves it.
macro_rules! tables {
    (|$game:ident, $vm:ident, $function:ident| { $($module:ident::$table:ident => $call:expr,)* }) => {
        /// What scripts are compiled against.
        pub const API: Api = Api {
            tables: &[$($module::$table::TABLE),*],
            fields: Field::DECLARATIONS,
            callbacks: Callback::DECLARATIONS,
        };

        greybox_script::lua_enum!(Table { $($table)* });

        #[inline(always)]
        fn call($game: &mut Game, $vm: &mut Vm, native: Native) -> Result<u32> {
            match Table::from_index(native.table.into()) {
                $(Some(Table::$table) => {
                    $module::$table::from_index(native.function.into()).map_or(Ok(0), |$function| $call)
                })*
                None => Ok(0),
            }
        }
    };
}

tables! {
    |game, vm, it| {
        animation::Animator =>
            animation::call_animator(&mut game.animation, &mut game.scene, vm, it),
        application::Application => application::call(game, vm, it),
        audio::Audio => audio::call_audio(&mut game.audio, &mut game.scene, vm, it),
        audio::AudioSource => audio::call_audio_source(&mut game.audio, &mut game.scene, vm, it),
        scenery::Camera => scenery::call_camera(&mut game.scene, vm, it),
        players::CameraRig =>
            players::call_camera_rig(&mut game.players, &mut game.physics, &mut game.scene, vm, it),
        players::CameraZone =>
            players::call_camera_zone(&mut game.players, &mut game.scene, vm, it),
        physics::CharacterController =>
            physics::call_character_controller(&mut game.physics, &mut game.scene, vm, it),
        physics::Collider => physics::call_collider(&mut game.physics, &mut game.scene, vm, it),
        scripting::Coroutines => scripting::call_coroutines(game, vm, it),
        scripting::Debug => scripting::call_debug(&game.scripts, vm, it),
        scripting::Events => scripting::call_events(game, vm, it),
        scenery::Fog => scenery::call_fog(&mut game.scenery, vm, it),
        scripting::GameObject => scripting::call_game_object(game, vm, it, Game::spawn),
        scripting::Input => scripting::call_input(&game.scripts, &mut game.scene, vm, it),
        players::Interactable =>
            players::call_interactable(&mut game.players, &mut game.scene, vm, it),
        players::InteractionRay => {
            let Game { players, timelines, physics, scene, .. } = game;
            let is_locked = timelines.lock_players(&scene.objects);
            players::call_interaction_ray(players, is_locked, physics, scene, vm, it)
        },
        scenery::Light => scenery::call_light(&mut game.scenery, &mut game.scene, vm, it),
        audio::Music => audio::call_music(&mut game.audio, vm, it),
        navigation::NavMesh => navigation::call(&mut game.navigation, &mut game.scene, vm, it),
        perception::Perception =>
            perception::call(game, vm, it, |game| (&mut game.perception, &mut game.scene)),
        particles::ParticleSystem => particles::call(&mut game.particles, &mut game.scene, vm, it),
        physics::Physics => physics::call_physics(&mut game.physics, &mut game.scene, vm, it),
        players::Player => {
            let Game { players, timelines, physics, scene, .. } = game;
            let is_locked = timelines.lock_players(&scene.objects);
            players::call_player(players, is_locked, physics, scene, vm, it)
        },
        animation::PlayerAnimator =>
            animation::call_player_animator(&mut game.animation, &mut game.scene, vm, it),
        scenery::Portal => scenery::call_portal(&mut game.scenery, &mut game.scene, vm, it),
        scenery::Renderer =>
            scenery::call_renderer(&mut game.scenery, &mut game.physics, &mut game.scene, vm, it),
        physics::RigidBody => physics::call_rigid_body(&mut game.physics, &mut game.scene, vm, it),
        saves::Save => saves::call(&mut game.saves, &game.scripts, game.session.scratch, vm, it),
        scene::Scene => scene::call(game, vm, it),
        scenery::Screen => scenery::call_screen(&mut game.scenery, &mut game.scene, vm, it),
        scripting::Script => scripting::call_script(game, vm, it),
        animation::ShapeKey =>
            animation::call_shape_key(&mut game.animation, &mut game.scene, vm, it),
        players::SpawnPoint =>
            players::call_spawn_point(&mut game.players, &mut game.scene, vm, it),
        state::State => state::call(&mut game.session.state, game.session.scratch, vm, it),
        scripting::Time => scripting::call_time(&mut game.scripts, &mut game.scene.time, vm, it),
        timelines::Timeline => timelines::call(&mut game.timelines, &mut game.scene, vm, it),
        scripting::Transform => scripting::call_transform(&mut game.scene, vm, it),
        animation::TransformAnimator =>
            animation::call_transform_animator(&mut game.animation, &mut game.scene, vm, it),
        ui::UI =>
            ui::call(&mut game.ui, &mut game.session.state, &game.scripts, &game.scene, vm, it),
    }
}

/// The least of the scratchpad that the console has for the VM's stack.
pub const FAST_STACK_WORDS: usize = 144;

impl Game<'_> {
    /// What the scene's VM is made from. `heap` must have the scripts' `heap_words`.
    pub fn vm_config(
        &self,
        heap: &mut [u32],
        fast_stack: &mut [u32],
        clock: fn() -> u32,
    ) -> Config {
        let fields = FieldLayout {
            vectors: vectors::COUNT as u32,
            all: Field::ALL.len() as u32,
            applied_table: Table::Transform as u32,
        };
        let (program, cycle_budget) = (self.scripts.program, self.scripts.settings.cycle_budget);
        Config { program, heap, fast_stack, cycle_budget, clock, fields }
    }
}

impl Host for Game<'_> {
    fn call(&mut self, vm: &mut Vm, native: Native) -> Result<u32> {
        call(self, vm, native)
    }

    fn get_field(&mut self, vm: &mut Vm, object: Handle, key: Value) -> Result<Value> {
        fields::get(&mut self.scripts, &mut self.scene, vm, object, key)
    }

    fn set_field(&mut self, vm: &mut Vm, object: Handle, key: Value, value: Value) -> Result<()> {
        fields::set(self, vm, object, key, value)
    }

    fn is_copied(&self, key: Value) -> bool {
        Field::from_key(key).is_some()
    }

    fn describe(&mut self, vm: &mut Vm, object: Handle) -> Result<Value> {
        match self.scene.roster.holder(object.number()) {
            Some(id) => vm.format("GameObject: {}", &[self.scene.name_of(id)]),
            None => vm.format("destroyed GameObject", &[]),
        }
    }

    fn print(&mut self, line: &[u8]) {
        self.platform.log(line);
        self.platform.log(b"\n");
    }
}
