//! Modules as libraries write them, and what files share.

use std::collections::BTreeSet;

use emu_tests::{Project, host_vm, json};

use crate::Program;
use crate::host::{self, Collector};

/// What the script prints, and what the bake says.
fn run(script: &str, modules: &[(&str, &str)]) -> (String, String) {
    let modules: Vec<_> = modules.iter().map(|(name, text)| Program::new(name, *text)).collect();
    let (compiled, diagnostics) = host::compile_with(&Program::new("a", script), &modules);
    let printed = compiled.map(|it| host_vm::run(&it, Collector::Stressed, u32::MAX));
    (printed.unwrap_or("refused".into()).trim_end().replace('\t', " "), diagnostics.to_string())
}

#[track_caller]
fn assert_prints(script: &str, modules: &[(&str, &str)], expected: &str) {
    assert_eq!(run(script, modules), (expected.into(), String::new()));
}

#[test]
fn what_the_console_lacks_is_an_error_only_when_it_is_reached() {
    let kit = "local os, now, traceback = os, os.time, debug.traceback
        local M = {is_love = love ~= nil, has_ffi = pcall(require, 'ffi'), trace = traceback('oh')}
        if jit then M.ffi = require 'ffi' end
        if host_feature and setfenv then setfenv(1, {}) end
        function M.stamp() return now() end
        function M.log(text) io.stderr:write(text) end
        function M.draw() love.graphics.print(os.date()) end
        M.size = table.getn or function(list) return #list end
        return M";
    let script = "local kit = require 'kit'
        print(kit.is_love, kit.has_ffi, kit.size {1}, kit.trace:sub(1, 2))
        for _, name in ipairs {'stamp', 'log', 'draw'} do
          print((select(2, pcall(kit[name])):match('.-available')))
        end";
    let expected = "false false 1 oh
kit.lua:5: 'os.time' is not available
kit.lua:6: 'io.stderr' is not available
kit.lua:7: 'love.graphics' is not available";
    assert_prints(script, &[("kit", kit)], expected);
}

#[test]
fn a_program_gets_only_the_parts_of_the_library_that_it_names() {
    for (script, parts, has_weak_tables) in [
        ("x = setmetatable({}, {}) for k in pairs(x) do pcall(print, k) end", "", false),
        ("print(string.pack('b', 1))", "pack", false),
        ("print(utf8.len 'a')", "globals utf8", false),
        ("local x <close> = nil", "globals close", true),
        ("setmetatable({}, {__gc = print})", "globals finalize", true),
    ] {
        let compiled = host::compile(&Program::new("a", script)).0.unwrap();
        let names = compiled.files.iter().map(|it| &it.file.name);
        let names = names.filter_map(|name| name.strip_prefix("/library/")?.strip_suffix(".lua"));
        assert_eq!(BTreeSet::from_iter(names), parts.split_whitespace().collect(), "{script}");
        let meets = |condition| compiled.conditions.iter().any(|it| it == condition);
        assert_eq!((meets("weak_tables"), meets("load")), (has_weak_tables, false), "{script}");
    }
}

#[test]
fn a_script_is_warned_of_what_would_fail() {
    let (printed, said) = run("function Seed() return os.time() end print 'ran'", &[]);
    assert_eq!(printed, "ran");
    assert!(said.contains("a.lua:1:27") && said.contains("`os.time` is not available"), "{said}");
}

#[test]
fn slips_that_must_fail_in_a_module_are_refused_and_other_unknown_names_get_a_warning() {
    for (body, printed, words) in [
        ("local total = 0 return totl + 1", "refused", "did you mean \"total\"?"),
        ("local total = 0 return totl", "ran", "did you mean \"total\"?"),
        ("return string.formt('')", "refused", "did you mean \"format\"?"),
        ("return physics_world.step()", "ran", "nothing defines \"physics_world\""),
        ("return require 'another.library'", "ran", "no such module"),
    ] {
        let module = format!("return function() {body} end");
        let outcome = run("require 'kit' print 'ran'", &[("kit", &module)]);
        assert!(outcome.0 == printed && outcome.1.contains(words), "{outcome:?}");
    }
}

#[test]
fn a_file_sees_the_globals_that_others_assign() {
    let modules = [
        (
            "base",
            "Registry = Registry or {} Registry.base = 1 score = 0 function AddScore() score = score + 1 end",
        ),
        (
            "more",
            "require 'base' Registry = Registry or {} Registry.more = Level function string.twice(s) return s .. s end",
        ),
    ];
    let script = "Level = 4 require 'more' AddScore() AddScore()
        print(Registry.base, Registry.more, score, ('a'):twice(), string.twice('b'))";
    assert_prints(script, &modules, "1 4 2 aa bb");
}

#[test]
fn files_that_assign_the_same_global_keep_their_own() {
    let counter = "count = 0 return function() count = count + 1 return count end";
    let script = "local a, b = require 'one', require 'two' count = 9 print(a(), a(), b(), count)";
    assert_prints(script, &[("one", counter), ("two", counter)], "1 2 1 9");
}

#[test]
fn a_global_that_files_plainly_share_is_one_variable() {
    let modules = [
        ("lend", "local before = tool require 'maker' local made = tool tool = before return made"),
        ("maker", "if not tool then tool = 'saw' end"),
        ("voice", "is_loud = false return function() return is_loud end"),
        (
            "tally",
            "total = 1 load('total = total + 1')() _G['to' .. 'tal'] = total * 5 return total",
        ),
        ("bonus", "return function() lives = lives + 1 end"),
    ];
    let script = "local voice, bonus = require 'voice', require 'bonus'
        _G.is_loud, _G.lives = true, 3
        lives = lives * 2
        bonus()
        print(require 'lend', _G.tool, voice(), require 'tally', lives)";
    assert_prints(script, &modules, "saw nil true 10 7");
}

#[test]
fn a_file_can_add_to_a_global_that_a_module_starts() {
    let modules = [
        ("purse", "coins = 10 return function() return coins end"),
        ("shop", "return function(price) coins = coins - price end"),
    ];
    let script = "local count, buy = require 'purse', require 'shop'
        buy(3) coins = 2 * coins + 1 print(count())";
    assert_prints(script, &modules, "15");
}

#[test]
fn a_library_can_copy_its_functions_into_lua_s_tables() {
    let extras = "local function overlay(into, from) for k, v in pairs(from) do into[k] = v end end
        overlay(math, {clamp = function(x, most) return math.min(x, most) end})";
    assert_prints("require 'extras' print(math.clamp(5, 2))", &[("extras", extras)], "2");
    assert_eq!(run("require 'extras' print(math.clam(5, 2))", &[("extras", extras)]).0, "refused");
}

#[test]
fn a_built_in_can_be_replaced_for_all_files() {
    let patch = "local floor, print = math.floor, print
        function math.floor(x) return floor(x) + 100 end
        function _G.print(...) print('>', ...) end";
    assert_prints("require 'patch' print(math.floor(1.5))", &[("patch", patch)], "> 101");
    let old = "unpack = unpack or table.unpack local M = {} _ENV = M function Sum(a) return a end return M";
    assert_prints("print(require('old').Sum(unpack {5}))", &[("old", old)], "5");
}

#[test]
fn a_library_finds_its_parts_from_its_own_name_wherever_it_is_put() {
    let files = [
        (
            "libs/geo/init.lua",
            "local path = ... return {require(path .. '.point'), require((...):gsub('%.init$', '') .. '.line'), ...}",
        ),
        (
            "libs/geo/point.lua",
            "local core = (...):gsub('point$', '') .. 'core/' return require(core .. 'dot')",
        ),
        ("libs/geo/core/dot.lua", "return require((...):gsub('%.core%.dot$', '') .. '.core.name')"),
        ("libs/geo/core/name.lua", "return 'point'"),
        (
            "libs/geo/line.lua",
            "local folder = (...):match('(.-)[^%.]+$') local function part(name) return require(folder .. name) end return 'line of ' .. part 'point'",
        ),
        ("levels/level1.lua", "return 'first'"),
        ("levels/level2.lua", "return 'second'"),
        ("levels/notes.lua", "this is not Lua"),
        (
            "a.lua",
            "print(table.unpack(require 'libs.geo'))
            for n = 1, 3 do print(select(2, pcall(require, 'levels/level' .. n)):sub(1, 32)) end
            print(require('string') == string)
            Application.Quit(0)",
        ),
    ];
    let scene = json!({"objects": [{"components": {"lua_behaviour": {"script": "a.lua"}}}]});
    let project =
        files.iter().fold(Project::with_scene(scene), |project, it| project.file(it.0, it.1));
    let mut run = project.bake().boot_exe();
    assert_eq!(run.until_quit(), 0);
    let expected = "point\tline of point\tlibs.geo\tlibs/geo/init.lua
first\nsecond\nmodule 'levels/level3' not found\ntrue\n";
    assert_eq!(run.log(), expected);
}

#[test]
fn each_object_keeps_its_own_globals_though_modules_can_read_them() {
    let script = json!({"script": "a.lua"});
    let project = Project::with_scene(
        json!({"objects": [{"components": {"lua_behaviour": [script, script]}}]}),
    )
    .file("peek.lua", "return function() return visits[1] end")
    .file(
        "a.lua",
        "visits = visits or {0}
            function Start() visits[1] = visits[1] + 1 print(visits[1], require('peek')()) end
            function Update() Application.Quit(0) end",
    );
    let mut run = project.bake().boot_exe();
    assert_eq!((run.until_quit(), &*run.log()), (0, "1\t0\n1\t1\n"));
}
