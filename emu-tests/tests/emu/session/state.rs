use emu_tests::json;

use crate::steps::{self, answer, scripted};

#[test]
fn every_kind_of_value_survives_a_scene_change() {
    let fill = "State.Set('gone', 1) State.Set('gone', nil) State.Set('off', false)
        State.Set('coins', 5) State.Set('coins', -70000) State.Set('speed', 1.5)
        local bag = {'key', {at = Vector3(1, 2, 3.5)}, [true] = 'a\\0b', [0.5] = 300}
        State.Set('bag', bag) bag[1] = 'changed' Scene.Load('second')";
    let check = "function Start() local bag = State.Get('bag')
        print('done', State.Get('gone', 'none'), State.Get('off', true), State.Get('coins'),
            State.Get('speed'), bag[1], bag[2].at.z, #bag[true], bag[0.5], State.GetAll().coins) end";
    let game = steps::project(json!({}), &[fill])
        .scene("second", scripted(json!({}), "second.lua"))
        .file("second.lua", check)
        .bake();
    assert_eq!(answer(&mut game.boot_exe()), "none false -70000 1.5 key 3.5 3 300 -70000");
}

#[test]
fn what_cannot_be_kept_is_refused_and_changes_nothing() {
    let lua = "State.Set('a', 1)
        local circle = {} circle.me = circle
        fails('holds itself', State.Set, 'a', circle)
        fails('function cannot be kept', State.Set, 'a', {print})
        fails('cannot be kept', State.Set, 'a', self)
        fails('value expected', State.Set, 'a')
        fails('string expected', State.Get, {})
        fails('must be a string', State.SetAll, {1})
        fails('holds 8192 bytes', State.Set, 'a', string.rep('x', 66000))
        fails('holds 8192 bytes', State.Set, string.rep('x', 66000), 1)
        State.Set('big', string.rep('x', 8000))
        fails('holds 8192 bytes', State.Set, 'a', string.rep('x', 200))
        assert(State.Get('a') == 1)
        local deep = {} for i = 2, 16 do deep = {deep} end
        State.SetAll{b = 2} State.Set('deep', deep)
        assert(State.Get('a') == nil and State.GetAll().deep[1][1])
        State.Clear() done(next(State.GetAll()))";
    assert_eq!(answer(&mut steps::project(json!({}), &[lua]).bake().boot_exe()), "nil");
}

#[test]
fn tables_come_back_whole_while_the_collector_runs() {
    let lua =
        "local list = {} for i = 1, 40 do list[i] = {name = 'n' .. i, at = Vector3(i, 0, 0)} end
        State.Set('list', list) list = nil
        for round = 1, 12 do for i, it in ipairs(State.Get('list')) do
            assert(it.name == 'n' .. i and it.at.x == i) end end
        done(#State.Get('list'))";
    let project = steps::project(json!({}), &[lua]).setting("lua", json!({"heap_kib": 24}));
    assert_eq!(answer(&mut project.bake().boot_exe()), "40");
}
