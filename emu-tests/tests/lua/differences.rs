//! Where Greybox differs from standard Lua, it does what the manual says.

use crate::Program;
use crate::host::{self, Collector};

fn printed(text: &str) -> String {
    host::output(&Program::new("a", text), Collector::Usual).trim_end().replace('\t', " ")
}

/// Each row of the page's tables that starts with two pieces of code is an expression and its text.
#[test]
fn the_manual_s_examples_give_what_it_says() {
    let rows = include_str!("../../../docs/lua.md").lines().filter_map(|line| {
        let (expression, rest) = line.strip_prefix("| `")?.split_once("` | `")?;
        Some((expression, rest.split_once("` |")?.0))
    });
    let rows: Vec<_> = rows.collect();
    assert!(rows.len() > 10);
    for (expression, expected) in rows {
        assert_eq!(printed(&format!("print({expression})")), expected, "{expression}");
    }
}

#[test]
fn vectors_have_arithmetic_and_methods() {
    let text = "local a, b = Vector3(3, 0, 4), Vector3(1, 2, -0.5)
        print(a + b, a - b, a * 2, 0.5 * a, a / 4, -b, a * b, a == Vector3(3, 0, 4), a == b, type(a))
        print(a:Length(), a:Dot(b), a:Cross(b), a:Normalized(), a:Lerp(b, 0.5), Vector3.Distance(a, Vector3()))
        print(Vector3():MoveTowards(a, 2.5), Vector3():MoveTowards(a, 9), Vector3():Normalized())
        local same, copy = a, a:Copy()
        a.y = 7
        print(same.y, copy.y, pcall(function() a.w = 1 end))";
    let expected = "(4.0, 2.0, 3.5) (2.0, -2.0, 4.5) (6.0, 0.0, 8.0) (1.5, 0.0, 2.0) (0.75, 0.0, 1.0) \
        (-1.0, -2.0, 0.5) (3.0, 0.0, -2.0) true false vector\n\
        5.0 1.0 (-8.0, 5.5, 6.0) (0.6, 0.0, 0.8) (2.0, 1.0, 1.75) 5.0\n\
        (1.5, 0.0, 2.0) (3.0, 0.0, 4.0) (0.0, 0.0, 0.0)\n\
        7.0 0.0 false a.lua:7: a vector has no field 'w', only x, y and z";
    assert_eq!(printed(text), expected);
}

#[test]
fn nan_shows_in_vectors_and_hyperbolic_functions_reach_the_largest_floats() {
    let text = "local a, nan = Vector3(1, 2, 3), 0 / 0
        local mixed = a:Lerp(a * 2, nan)
        print(mixed.x ~= mixed.x, mixed == mixed:Copy(), ('%.4g %.4g'):format(math.sinh(-89), math.cosh(89)))";
    assert_eq!(printed(text), "true false -2.245e+38 2.245e+38");
}

/// The host checks every access, so a stray one would panic.
#[test]
fn the_library_survives_any_arguments() {
    let tables = greybox_bytecode::library::TABLES;
    let names = tables
        .iter()
        .flat_map(|table| table.functions.iter().map(|it| format!("{}.{},", table.name, it.name)));
    // These fill the heap or run for long when given a large count, which ends the script.
    let unbounded = ["string.rep,", "table.move,", "_G.print,"];
    let names: String = names.filter(|name| !unbounded.contains(&name.as_str())).collect();
    let text = format!(
        "local function values() return table.pack(nil, true, 0, -1, 2, math.maxinteger, math.mininteger, -32768.0, 0.5,
          math.huge, '', '%', '(a*)%1', {{3, 1, 2}}, type, Vector3(32767, -32768, 0), coroutine.create(type), math) end
        for _, f in ipairs {{{}}} do
          local v = values()
          for a = 1, v.n do for b = 1, v.n do for c = 1, v.n, 2 do pcall(f, v[a], v[b], v[c + b % 2]) end end end
        end
        print 'ok'",
        names.replace("_G.", "")
    );
    assert_eq!(printed(&text), "ok");
}
