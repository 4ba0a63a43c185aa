//! Real Lua 5.4, built with `LUA_32BITS` from the sources in the `lua-src` crate.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use libloading::Library;

use crate::{Program, module};

/// Takes the module, the program and its name, and returns what the program prints.
const CAPTURE: &CStr = cr#"
    local lines, shapes, text, name = {}, ...
    package.preload["lib.shapes"] = load(shapes, "@lib/shapes.lua")
    function print(...)
      local values = table.pack(...)
      for index = 1, values.n do values[index] = tostring(values[index]) end
      lines[#lines + 1] = table.concat(values, "\t") .. "\n"
    end
    assert(load(text, "@" .. name))()
    return table.concat(lines)"#;

type State = *mut c_void;

static LUA: LazyLock<Library> = LazyLock::new(|| {
    let sources = sources();
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join(sources.file_name().unwrap());
    let built = built.with_added_extension("32bits.so");
    if !built.exists() {
        build(&sources, &built);
    }
    // SAFETY: Lua runs no code as it is loaded.
    unsafe { Library::new(built) }.unwrap()
});

fn sources() -> PathBuf {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--locked", "--format-version=1", "--filter-platform=host-tuple"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let package = packages.iter().find(|it| it["name"] == "lua-src").unwrap();
    let folder = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
    let mut versions = fs::read_dir(folder).unwrap().flatten();
    versions.find(|it| it.file_name().to_string_lossy().starts_with("lua-5.4")).unwrap().path()
}

/// The switch is in a header that no flag overrides, so a copy is built.
fn build(sources: &Path, library: &Path) {
    let copy = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut compiler = Command::new("cc");
    compiler.current_dir(&copy).args(["-shared", "-fPIC", "-DLUA_COMPAT_5_3", "-o", "lua.so"]);
    for file in fs::read_dir(sources).unwrap().flatten() {
        let text = fs::read_to_string(file.path()).unwrap();
        let text = text.replace("#define LUA_32BITS\t0", "#define LUA_32BITS\t1");
        fs::write(copy.path().join(file.file_name()), text).unwrap();
        if file.path().extension().is_some_and(|it| it == "c") {
            compiler.arg(file.file_name());
        }
    }
    assert!(compiler.arg("-lm").status().unwrap().success());
    fs::rename(copy.path().join("lua.so"), library).unwrap();
}

/// Calls a function of Lua's C API, given its arguments with their types.
macro_rules! lua {
    ($name:ident($($argument:expr => $type:ty),*) -> $result:ty) => {
        LUA.get::<unsafe extern "C" fn($($type),*) -> $result>(stringify!($name).as_bytes())
            .unwrap()($($argument),*)
    };
}

pub(crate) fn output(program: &Program) -> String {
    let arguments = [&module().text, &program.text, &program.name];
    let arguments = arguments.map(|text| CString::new(text.as_str()).unwrap());
    // SAFETY: the types are those of `lua.h`, and the result is copied before the state is closed.
    unsafe {
        let state = lua!(luaL_newstate() -> State);
        lua!(luaL_openlibs(state => State) -> ());
        lua!(luaL_loadstring(state => State, CAPTURE.as_ptr() => *const c_char) -> c_int);
        for text in &arguments {
            lua!(lua_pushstring(state => State, text.as_ptr() => *const c_char) -> *const c_char);
        }
        let status = lua!(lua_pcallk(
            state => State, 3 => c_int, 1 => c_int, 0 => c_int, 0 => isize, null() => *const c_void
        ) -> c_int);
        let mut length = 0;
        let start = lua!(lua_tolstring(
            state => State, -1 => c_int, &raw mut length => *mut usize
        ) -> *mut u8);
        assert_ne!(start, null_mut(), "real Lua fails\n{}", program.text);
        let text = String::from_utf8_lossy(std::slice::from_raw_parts(start, length)).into_owned();
        lua!(lua_close(state => State) -> ());
        assert_eq!(status, 0, "real Lua fails: {text}\n{}", program.text);
        text
    }
}

#[test]
fn the_oracle_has_32_bits() {
    let program = Program::new("sizes", "print(_VERSION, math.maxinteger, 1 / 3)");
    assert_eq!(output(&program), "Lua 5.4\t2147483647\t0.3333333\n");
}
