//! The `GameObject` table.

use greybox_gate::gate;
use greybox_pack::ObjectId;
use greybox_pack::limits::HIERARCHY_DEPTH;
use greybox_pack::math::Vec3;
use greybox_scene::Scene;
use greybox_scene::parenting::Refusal;
use greybox_scene::records::Tag;
use greybox_scene::sleep::MOST_DISTANCE;
use greybox_script::{Name, Result, Value, Vm, lua_table};

use crate::arguments::{
    DESTROYED, ObjectArguments, angles_argument, optional_ranged, vec3_argument,
};
use crate::{MOST_ARGUMENTS, ScriptHost, destroy, invoke, sleep, switch_family};

lua_table! {
    /// Finding, arranging, spawning and destroying objects.
    pub enum GameObject as "GameObject", methods {
        /// The first object with this name or `Parent/Child` path, enabled or not.
        fn Find(path: "string") -> "GameObject?";
        /// The first object with this name or path among the descendants of `object`.
        fn FindChild(object: "GameObject", path: "string") -> "GameObject?";
        /// The first active object with this tag.
        fn FindWithTag(tag: "string") -> "GameObject?";
        /// A list of the active objects with this tag.
        fn FindAllWithTag(tag: "string") -> "GameObject[]";
        /// Whether the scene or prefab gives the object this tag.
        fn HasTag(object: "GameObject", tag: "string") -> "boolean";
        /// A list of the object's children.
        fn GetChildren(object: "GameObject") -> "GameObject[]";
        /// Makes the object the last child of `parent`, or with nil a root. It stays where it is in the world, unless `keep_world` is false.
        fn SetParent(object: "GameObject", parent: "GameObject?", keep_world: "boolean?");
        /// Takes an instance from the scene's pool of this name, and runs its `Awake` and `OnEnable`. Gives nil if all are in use.
        fn Spawn(pool: "PoolName", position: "Vector3?", rotation: "Vector3?") -> "GameObject?";
        /// Disables the object and its descendants at once, and destroys them when the tick ends.
        fn Destroy(object: "GameObject");
        /// Calls the global function `name` in each of the object's scripts that has one, with the object and up to 7 more arguments. Gives the last one's result.
        fn Invoke(object: "GameObject", name: "FunctionName", ...: "any") -> "any";
        /// Whether the object is asleep, because it is beyond the distance of its own `sleep` or of an ancestor's.
        fn IsAsleep(object: "GameObject") -> "boolean";
        /// Sets the distance of the object's `sleep`, from 1 to 1,000 metres. With nil it stays awake anywhere.
        fn SetSleepDistance(object: "GameObject", metres: "number?");
    }
}

/// Serves a function of `GameObject`. `spawn` makes an instance's components like its template's,
/// which takes every feature.
#[gate(scripting, behaviours)]
pub fn call_game_object<'a, G: ScriptHost<'a>>(
    game: &mut G,
    vm: &mut Vm,
    function: GameObject,
    spawn: impl FnOnce(&mut G, usize) -> Option<ObjectId>,
) -> Result<u32> {
    let scene = game.scene();
    match function {
        GameObject::Find => find(scene, vm, 0, None),
        GameObject::FindChild => {
            let ancestor = scene.object_argument(vm, 0)?;
            find(scene, vm, 1, Some(ancestor))
        }
        GameObject::FindWithTag | GameObject::FindAllWithTag => {
            let tagged = tag_argument(scene, vm, 0)?.iter().map(|tag| tag.object);
            let mut active = tagged.filter(|&object| scene.objects.is_active(object));
            match function {
                GameObject::FindWithTag => scene.give_object(vm, active.next()),
                _ => give_list(scene, vm, &mut active),
            }
        }
        GameObject::HasTag => {
            let object = scene.object_argument(vm, 0)?;
            let has_tag = tag_argument(scene, vm, 1)?.iter().any(|tag| tag.object == object);
            vm.give(Value::boolean(has_tag))
        }
        GameObject::GetChildren => {
            let children = scene.objects.children(scene.object_argument(vm, 0)?);
            give_list(scene, vm, &mut children.filter(|&child| scene.roster.is_alive(child)))
        }
        GameObject::SetParent => set_parent(game, vm).map(|()| 0),
        GameObject::Spawn => {
            let pool = pool_argument(scene, vm)?;
            let position = vm.optional(1, vec3_argument)?;
            let degrees = vm.optional(2, angles_argument)?;
            let root = spawn(game, pool);
            if let Some(root) = root {
                place_and_enable(game, vm, root, position, degrees);
            }
            game.scene().give_object(vm, root)
        }
        GameObject::Destroy => {
            if let Some(object) = scene.roster.holder(vm.handle_argument(0, "GameObject")?.number())
            {
                destroy(game, vm, object);
            }
            Ok(0)
        }
        GameObject::Invoke => {
            let (object, name) = (scene.object_argument(vm, 0)?, vm.string_argument(1)?.as_name());
            let mut buffer = [Value::NIL; MOST_ARGUMENTS - 1];
            let arguments = vm.copy_arguments(2, &mut buffer)?;
            let result = name.map_or(Value::NIL, |name| invoke(game, vm, object, name, arguments));
            vm.give(result)
        }
        GameObject::IsAsleep => {
            let object = scene.object_argument(vm, 0)?;
            vm.give(Value::boolean(scene.objects.is_asleep(object)))
        }
        GameObject::SetSleepDistance => set_sleep_distance(scene, vm).map(|()| 0),
    }
}

#[inline(never)]
fn find(scene: &Scene, vm: &mut Vm, index: u32, ancestor: Option<ObjectId>) -> Result<u32> {
    let text = vm.string_argument(index)?;
    vm.charge(16 * scene.roster.identities.len() as u32)?;
    let (mut path, mut length) = ([Name::EMPTY; HIERARCHY_DEPTH], 0);
    let is_known =
        vm.bytes(text).unwrap_or_default().split(|&byte| byte == b'/').try_for_each(|part| {
            *path.get_mut(length)? = vm.find_name(part)?;
            length += 1;
            Some(())
        });
    scene.give_object(
        vm,
        is_known.and_then(|()| scene.roster.find(&scene.objects, &path[..length], ancestor)),
    )
}

fn tag_argument<'a>(scene: &Scene<'a>, vm: &mut Vm, index: u32) -> Result<&'a [Tag]> {
    Ok(vm.string_argument(index)?.as_name().map_or(&[], |name| scene.roster.tagged(name)))
}

#[inline(never)]
fn give_list(
    scene: &Scene,
    vm: &mut Vm,
    objects: &mut dyn Iterator<Item = ObjectId>,
) -> Result<u32> {
    let list = vm.new_table(0, 0)?;
    for (number, object) in (1..).zip(objects) {
        vm.set(list, Value::integer(number), scene.handle(object))?;
    }
    vm.give(list.value())
}

#[inline(never)]
#[cfg_attr(target_os = "psx", optimize(size))]
fn set_parent<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm) -> Result<()> {
    let scene = game.scene();
    let object = scene.object_argument(vm, 0)?;
    let parent = vm.optional(1, |vm, index| scene.object_argument(vm, index))?;
    let keep_world = vm.optional(2, Vm::boolean_argument)?.unwrap_or(true);
    scene.require_dynamic(vm, object)?;
    if parent.is_some_and(|parent| !scene.roster.is_alive(parent)) {
        return Err(vm.bad_argument(1, DESTROYED, &[]));
    }
    let change = |scene: &mut Scene| scene.objects.set_parent(object, parent, keep_world);
    switch_family(game, vm, object, change).map_err(|refusal| {
        let problem = match refusal {
            Refusal::Cycle => "\"{}\" would be its own ancestor",
            Refusal::TooDeep => "\"{}\" would be nested more than {} levels deep",
            Refusal::OutOfRange => {
                "\"{}\" cannot stay as it is under that parent: the engine's numbers are from -32768 to 32767"
            }
        };
        vm.fail(problem, &[game.scene().name_of(object), Value::integer(HIERARCHY_DEPTH as i32)])
    })?;
    if !game.scene().sleep.sleepers.is_empty() {
        sleep::follow_parent(game, vm, object);
    }
    Ok(())
}

#[inline(never)]
fn set_sleep_distance(scene: &mut Scene, vm: &mut Vm) -> Result<()> {
    let (object, metres) =
        (scene.object_argument(vm, 0)?, optional_ranged(vm, 1, 1, MOST_DISTANCE)?);
    let Some(distance) = scene.sleep.distance_of(object) else {
        return Err(scene.lacks(vm, object, "sleep"));
    };
    *distance = metres.unwrap_or_default();
    Ok(())
}

fn pool_argument(scene: &Scene, vm: &mut Vm) -> Result<usize> {
    let name = vm.string_argument(0)?;
    let pool = name.as_name().and_then(|name| scene.roster.pool(name));
    pool.ok_or_else(|| vm.bad_argument(0, "the scene's \"pools\" have none named \"{}\"", &[name]))
}

#[gate(scripting, pools)]
fn place_and_enable<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    root: ObjectId,
    position: Option<Vec3>,
    degrees: Option<Vec3>,
) {
    if let Some(position) = position {
        game.scene().objects.set_position(root, position);
    }
    if let Some(degrees) = degrees {
        game.scene().set_angles(root, degrees);
    }
    switch_family(game, vm, root, |scene| scene.objects.set_enabled(root, true));
}
