//! The [shortcuts](greybox_script::shortcuts) by which Lua's loop reaches objects.

use core::mem::{MaybeUninit, offset_of};

use greybox_game::Game;
use greybox_pack::ObjectId;
use greybox_scene::objects::SHIFTED;
use greybox_scene::records::{Identity, Object, ObjectFlags};
use greybox_script::Vector;
use greybox_script::shortcuts::{lua_read_vector, lua_write_vector};
use greybox_scripting::lua::{Applied, Transform, apply_vector};
use greybox_scripting::objects::Field;
use greybox_scripting::records::{Behaviour, BehaviourFlags, Subscriber};
use greybox_scripting::vectors;

use crate::vm::DIRECTORY;

/// Where the assembly finds a game's records.
#[repr(C)]
pub(crate) struct Directory {
    index_mask: u32,
    identities: *mut Identity,
    objects: *const Object,
    behaviours: *const Behaviour,
    subscribers: *const Subscriber,
    current: *mut u16,
}

impl Directory {
    pub(crate) fn of(game: &mut Game) -> Self {
        let (behaviours, subscribers, current) = game.scripts.directory();
        Self {
            index_mask: game.scene.roster.index_mask(),
            identities: game.scene.roster.identities.as_mut_ptr(),
            objects: game.scene.objects.records().as_ptr(),
            behaviours: behaviours.as_ptr(),
            subscribers: subscribers.as_ptr(),
            current,
        }
    }
}

const _: () = assert!(size_of::<Behaviour>().is_power_of_two() && Field::Position as u8 == 0);
const _: () = assert!(size_of::<Subscriber>() == 4 && offset_of!(Subscriber, slot) == 2);

core::arch::global_asm!(
    include_str!("shortcuts.s"),
    READ_IN_FULL = sym read_in_full,
    WRITE_IN_FULL = sym write_in_full,
    NOTE_SHIFTED = sym note_shifted,
    DIRECTORY = const DIRECTORY,
    INDEX_MASK = const offset_of!(Directory, index_mask),
    IDENTITIES = const offset_of!(Directory, identities),
    OBJECTS = const offset_of!(Directory, objects),
    BEHAVIOURS = const offset_of!(Directory, behaviours),
    SUBSCRIBERS = const offset_of!(Directory, subscribers),
    CURRENT = const offset_of!(Directory, current),
    BEHAVIOUR_FLAGS = const offset_of!(Behaviour, flags),
    BEHAVIOUR_INSTANCE = const offset_of!(Behaviour, instance),
    BEHAVIOUR_HANDLE = const offset_of!(Behaviour, handle),
    DECIDE_UPDATES = const BehaviourFlags::DECIDE_UPDATES.bits(),
    UPDATING = const BehaviourFlags::UPDATING.bits(),
    IDENTITY_BYTES = const size_of::<Identity>(),
    HANDLE = const offset_of!(Identity, handle),
    OWN_FIELDS = const offset_of!(Identity, fields),
    BEHAVIOUR_RUN = const offset_of!(Identity, behaviours),
    SEEN_POSITION = const offset_of!(Identity, position),
    OBJECT_BYTES = const size_of::<Object>(),
    FLAGS = const offset_of!(Object, flags),
    PARENT = const offset_of!(Object, parent),
    FIRST_CHILD = const offset_of!(Object, first_child),
    LOCAL_POSITION = const offset_of!(Object, local.position),
    BEHAVIOUR_SHIFT = const size_of::<Behaviour>().ilog2(),
    BEHAVIOUR_PROPERTIES = const offset_of!(Behaviour, properties),
    FIELD_COUNT = const Field::ALL.len(),
    WORLD_POSITION = const Field::WorldPosition as u8,
    PROPERTIES = const Field::Properties as u8,
    POSITION_KNOWN = const ObjectFlags::POSITION_KNOWN.bits(),
    STATIC = const ObjectFlags::STATIC.bits(),
    TRACKED = const ObjectFlags::TRACKED.bits(),
    SHIFTED = const SHIFTED.bits(),
);

extern "C" fn read_in_full(game: &mut Game, index: u16, field: usize, parts: &mut Vector) -> u32 {
    vectors::read(&mut game.scene, ObjectId(index), field, parts).into()
}

extern "C" fn write_in_full(game: &mut Game, index: u16, field: usize, parts: &Vector) -> u32 {
    vectors::write(&mut game.scene, ObjectId(index), field, parts).into()
}

extern "C" fn note_shifted(game: &mut Game, index: u16) -> u32 {
    game.scene.objects.note_shifted(ObjectId(index));
    1
}

#[inline(never)]
#[unsafe(no_mangle)]
#[unsafe(link_section = ".text.lua.4")]
extern "C" fn lua_apply_vector(
    game: &mut Game,
    object: u32,
    function: usize,
    parts: &Vector,
) -> u32 {
    if function == Transform::Translate as usize {
        translate(game, object, parts)
    } else {
        apply_other(game, object, function, parts)
    }
}

#[inline(never)]
#[unsafe(link_section = ".text.lua.7c")]
fn apply_other(game: &mut Game, object: u32, function: usize, parts: &Vector) -> u32 {
    let (Some(id), mut offset) = (game.scene.roster.holder(object), *parts) else { return 0 };
    match apply_vector(&mut game.scene, id, function, &mut offset) {
        Applied::Refused => 0,
        Applied::Done => 1,
        Applied::Offset => translate(game, object, &offset),
    }
}

#[inline(never)]
#[unsafe(link_section = ".text.lua.4")]
fn translate(game: &mut Game, object: u32, offset: &Vector) -> u32 {
    const POSITION: usize = Field::Position as usize;
    let (game, mut moved) = (core::ptr::from_mut(game).cast(), MaybeUninit::uninit());
    // SAFETY: the loop has called this, so the directory is this game's. Reading fills `moved`.
    unsafe {
        if lua_read_vector(game, object, POSITION, moved.as_mut_ptr()) == 0 {
            return 0;
        }
        vectors::add(moved.assume_init_mut(), offset);
        lua_write_vector(game, object, POSITION, moved.assume_init_ref())
    }
}
