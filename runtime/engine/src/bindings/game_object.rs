//! The `GameObject` table.

use greybox_pack::api::GameObject;
use greybox_pack::limits::HIERARCHY_DEPTH;
use greybox_pack::object::ObjectId;
use greybox_pack::script::Tag;
use greybox_script::{Name, Result, Value, Vm};
use greybox_sim::parenting::Refusal;

use super::fields::set_angles;
use super::{DESTROYED, vec3_argument};
use crate::game::Game;
use crate::script::MOST_ARGUMENTS;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: GameObject) -> Result<u32> {
    match function {
        GameObject::Find => find(game, vm, 0, None),
        GameObject::FindChild => {
            let ancestor = game.object_argument(vm, 0)?;
            find(game, vm, 1, Some(ancestor))
        }
        GameObject::FindWithTag | GameObject::FindAllWithTag => {
            let tagged = tag_argument(game, vm, 0)?.iter().map(|tag| tag.object);
            let mut active = tagged.filter(|&object| game.world.objects.is_active(object));
            match function {
                GameObject::FindWithTag => game.give_object(vm, active.next()),
                _ => give_list(game, vm, &mut active),
            }
        }
        GameObject::HasTag => {
            let object = game.object_argument(vm, 0)?;
            let has_tag = tag_argument(game, vm, 1)?.iter().any(|tag| tag.object == object);
            vm.give(Value::boolean(has_tag))
        }
        GameObject::GetChildren => {
            let children = game.world.objects.children(game.object_argument(vm, 0)?);
            give_list(game, vm, &mut children.filter(|&child| game.roster.is_alive(child)))
        }
        GameObject::SetParent => set_parent(game, vm).map(|()| 0),
        GameObject::Spawn => spawn(game, vm),
        GameObject::Destroy => {
            if let Some(object) = game.roster.holder(vm.handle_argument(0, "GameObject")?.number())
            {
                game.destroy(vm, object);
            }
            Ok(0)
        }
        GameObject::Invoke => {
            let (object, name) = (game.object_argument(vm, 0)?, vm.string_argument(1)?.as_name());
            let mut buffer = [Value::NIL; MOST_ARGUMENTS - 1];
            let arguments = vm.copy_arguments(2, &mut buffer)?;
            let result = name.map_or(Value::NIL, |name| game.invoke(vm, object, name, arguments));
            vm.give(result)
        }
    }
}

#[inline(never)]
fn find(game: &Game, vm: &mut Vm, index: u32, ancestor: Option<ObjectId>) -> Result<u32> {
    let text = vm.string_argument(index)?;
    vm.charge(16 * game.roster.identities.len() as u32)?;
    let (mut path, mut length) = ([Name::EMPTY; HIERARCHY_DEPTH], 0);
    let is_known =
        vm.bytes(text).unwrap_or_default().split(|&byte| byte == b'/').try_for_each(|part| {
            *path.get_mut(length)? = vm.find_name(part)?;
            length += 1;
            Some(())
        });
    game.give_object(
        vm,
        is_known.and_then(|()| game.roster.find(&game.world.objects, &path[..length], ancestor)),
    )
}

fn tag_argument<'a>(game: &Game<'a>, vm: &mut Vm, index: u32) -> Result<&'a [Tag]> {
    Ok(vm.string_argument(index)?.as_name().map_or(&[], |name| game.roster.tagged(name)))
}

#[inline(never)]
fn give_list(game: &Game, vm: &mut Vm, objects: &mut dyn Iterator<Item = ObjectId>) -> Result<u32> {
    let list = vm.new_table(0, 0)?;
    for (number, object) in (1..).zip(objects) {
        vm.set(list, Value::integer(number), game.handle(object))?;
    }
    vm.give(list.value())
}

#[inline(never)]
fn set_parent(game: &mut Game, vm: &mut Vm) -> Result<()> {
    let object = game.object_argument(vm, 0)?;
    let parent = vm.optional(1, |vm, index| game.object_argument(vm, index))?;
    let keep_world = vm.optional(2, Vm::boolean_argument)?.unwrap_or(true);
    game.require_dynamic(vm, object)?;
    if parent.is_some_and(|parent| !game.roster.is_alive(parent)) {
        return Err(vm.bad_argument(1, DESTROYED, &[]));
    }
    let change = |game: &mut Game| game.world.objects.set_parent(object, parent, keep_world);
    game.switch_family(vm, object, change).map_err(|refusal| {
        let problem = match refusal {
            Refusal::Cycle => "\"{}\" would be its own ancestor",
            Refusal::TooDeep => "\"{}\" would be nested more than {} levels deep",
        };
        vm.fail(problem, &[game.name_of(object), Value::integer(HIERARCHY_DEPTH as i32)])
    })
}

#[inline(never)]
fn spawn(game: &mut Game, vm: &mut Vm) -> Result<u32> {
    let name = vm.string_argument(0)?;
    let Some(pool) = name.as_name().and_then(|name| game.roster.pool(name)) else {
        return Err(vm.bad_argument(0, "the scene's \"pools\" have none named \"{}\"", &[name]));
    };
    let (position, rotation) = (vm.optional(1, vec3_argument)?, vm.optional(2, vec3_argument)?);
    let Some(spawned) = game.roster.spawn(&mut game.world.objects, pool) else {
        game.stats.spawns_refused += 1;
        return vm.give(Value::NIL);
    };
    let root = spawned.root;
    spawned.parts().for_each(|(part, template)| game.reset(part, template));
    position.into_iter().for_each(|position| game.world.objects.set_position(root, position));
    rotation.into_iter().for_each(|degrees| set_angles(game, root, degrees));
    game.switch_family(vm, root, |game| game.world.objects.set_enabled(root, true));
    game.give_object(vm, Some(root))
}
