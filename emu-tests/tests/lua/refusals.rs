//! What the compiler refuses, and what it says.

use greybox_game::api::API;

use crate::{Program, host};

#[test]
fn mistakes_are_reported_with_their_place_and_cure() {
    let deep = format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000));
    let chained = format!("x = 1{}", " .. 1".repeat(50_000));
    let crowded = (0..300).map(|n| format!("local v{n} = print()\n")).collect::<String>();
    for (text, place, words) in [
        ("local x = 1\nif x then", "2:", "syntax error"),
        ("if 1 != 2 then end", "1:6", "~="),
        ("local x = 1\nx += 1", "2:", "x = x + 1"),
        ("x = 'open", "1:5", "syntax error"),
        ("function update(self) end", "1:10", "did you mean \"Update\"?"),
        ("function OnTrigerEnter() end", "1:10", "did you mean \"OnTriggerEnter\"?"),
        ("local function Start() end", "1:16", "remove `local`"),
        ("Portal.Setopen(1, true)", "1:8", "did you mean \"SetOpen\"?"),
        ("Gameobject.Find('a')", "1:1", "did you mean \"GameObject\"?"),
        ("Input:IsHeld('up')", "1:7", "with a dot"),
        ("function Start(self) print(self.postion) end", "1:33", "did you mean \"position\"?"),
        ("function Start(self) self:destroy() end", "1:27", "did you mean \"Destroy\"?"),
        ("local speed = 1 print(sped)", "1:23", "did you mean \"speed\"?"),
        ("Time.scale = 1", "1:6", "cannot be changed"),
        ("print(math.flor(1))", "1:12", "did you mean \"floor\"?"),
        ("print(table.shuffle({}))", "1:13", "no member"),
        ("local is_dead if is_ded then end", "1:18", "did you mean \"is_dead\"?"),
        ("print(nowhere)", "1:7", "nothing defines"),
        ("print(_G) pirnt(1)", "1:11", "did you mean \"print\"?"),
        ("function Start() require('lib.shape') end", "1:26", "no such module"),
        ("local x <close>, y <close> = nil", "1:21", "only one"),
        ("local x <const> = 1 x = 2", "1:21", "is a constant"),
        ("x = '\\d'", "1:5", "invalid escape"),
        ("goto nowhere", "1:", "no visible label"),
        ("do ::inner:: end goto inner", "1:23", "no visible label"),
        ("::again:: goto agian", "1:16", "did you mean \"again\""),
        ("::a:: do ::a:: end ::a::", "1:22", "already defined"),
        ("local a do goto z end local b ::z:: print(a, b)", "1:17", "the local \"b\""),
        ("print('`', `a`) -- `", "1:12", "quotes"),
        ("break", "1:1", "outside a loop"),
        ("function f() return ... end", "1:21", "outside a function"),
        (&deep, "1:", "nests too deeply"),
        (&chained, "1:", "nests too deeply"),
        (&crowded, "", "in a table"),
    ] {
        let (compiled, diagnostics) = host::compile(&Program::new("a", text));
        let said = diagnostics.to_string();
        let is_explained = said.contains(&format!("a.lua:{place}")) && said.contains(words);
        assert!(compiled.is_none() && is_explained, "{words}\n{said}");
    }
}

#[test]
fn a_damaged_script_compiles_or_is_explained() {
    let (clean, mut random) = (include_str!("../../lua/control.lua"), fastrand::Rng::with_seed(1));
    for _ in 0..emu_tests::scaled(100, 2000) {
        let (mut text, at) = (clean.to_owned(), random.usize(..clean.len() - 20));
        let added = random.choice([
            "", " end ", "(", "é", "`", ";", " break ", "'", "...", "::", " local ", "[[", "\0",
            " return ",
        ]);
        text.replace_range(at..at + random.usize(..20), added.unwrap());
        let (compiled, diagnostics) = host::compile(&Program::new("a", text));
        assert!(compiled.is_some() || diagnostics.to_string().contains("a.lua:"), "{diagnostics}");
    }
}

#[test]
fn the_definitions_for_editors_are_lua_that_declares_the_whole_api() {
    let mut text = greybox_baker::lua::definitions(&API);
    for table in API.tables {
        for function in table.functions {
            text += &format!("\nassert({}.{})", table.name, function.name);
        }
    }
    assert_eq!(crate::oracle::output(&Program::new("api", text.clone() + " print 'ok'")), "ok\n");
    assert!(text.contains("function object:SetParent(parent, keep_world) end"));
}
