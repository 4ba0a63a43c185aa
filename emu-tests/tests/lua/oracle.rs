//! Real Lua 5.4.

use mlua::Lua;

use crate::{Program, module};

const CAPTURE: &str = r#"
    local lines, shapes = {}, ...
    package.preload["lib.shapes"] = load(shapes, "@lib/shapes.lua")
    function print(...)
      local values = table.pack(...)
      for index = 1, values.n do values[index] = tostring(values[index]) end
      lines[#lines + 1] = table.concat(values, "\t") .. "\n"
    end
    return function() return table.concat(lines) end"#;

pub(crate) fn output(program: &Program) -> String {
    let lua = Lua::new();
    let printed: mlua::Function = lua.load(CAPTURE).call(module().text).unwrap();
    let outcome = lua.load(&program.text).set_name(format!("@{}", program.name)).exec();
    outcome.unwrap_or_else(|error| panic!("real Lua fails: {error}\n{}", program.text));
    printed.call::<mlua::String>(()).unwrap().to_string_lossy()
}
