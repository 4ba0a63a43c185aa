//! Programs that must print the same everywhere.

use std::fs;

use emu_tests::scaled;

use crate::host::{self, Collector};
use crate::{Program, assert_same_output, console, generator, oracle};

fn written() -> Vec<Program> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/lua")).unwrap().flatten();
    let mut paths: Vec<_> = files.map(|file| file.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    let read = |path: &std::path::PathBuf| {
        Program::new(
            &path.file_stem().unwrap().to_string_lossy(),
            fs::read_to_string(path).unwrap(),
        )
    };
    paths.iter().map(read).collect()
}

fn check_on_the_host(program: &Program, collector: Collector) {
    assert_same_output(program, &host::output(program, collector), &oracle::output(program));
}

fn check_on_the_console(programs: &[Program]) {
    for (program, ours) in programs.iter().zip(console::outputs(programs)) {
        assert_same_output(program, &ours, &oracle::output(program));
    }
}

#[test]
fn written_programs_print_as_in_real_lua_on_the_host() {
    written().iter().for_each(|program| check_on_the_host(program, Collector::Usual));
}

#[test]
fn written_programs_survive_a_collection_at_every_allocation() {
    written().iter().for_each(|program| check_on_the_host(program, Collector::Stressed));
}

#[test]
fn written_programs_print_as_in_real_lua_on_the_console() {
    check_on_the_console(&written());
}

/// The same program, compiled by `load`.
fn loaded(program: &Program) -> Program {
    let text = format!(
        "local environment = setmetatable({{require = function() return require 'lib.shapes' end}}, {{__index = _G}})
        assert(load([=====[{}]=====], '@{}', 't', environment))() return utf8, load",
        program.text, program.name
    );
    Program { text, name: format!("loaded-{}", program.name) }
}

/// Errors in loaded code have no place, so the lines that give one are left out.
fn check_loaded(program: &Program, ours: &str) {
    let expected = oracle::output(program);
    assert_eq!(ours.lines().count(), expected.lines().count(), "{}\n{ours}", program.name);
    let pairs = ours.lines().zip(expected.lines()).filter(|pair| !pair.1.contains(".lua:"));
    let (ours, expected): (Vec<_>, Vec<_>) = pairs.unzip();
    assert_same_output(program, &ours.join("\n"), &expected.join("\n"));
}

#[test]
fn loaded_programs_print_as_in_real_lua_on_the_host() {
    // Only the baker compiles what these use.
    let written = written()
        .into_iter()
        .filter(|it| !["close.lua", "finalizers.lua", "pack.lua"].contains(&&*it.name));
    for program in written.chain((0..scaled(40, 600)).map(generator::program)) {
        check_loaded(&program, &host::output(&loaded(&program), Collector::Usual));
    }
}

#[test]
fn loaded_programs_print_as_in_real_lua_on_the_console() {
    let programs: Vec<_> = (20_000..20_000 + scaled(4, 24)).map(generator::program).collect();
    let outputs = console::outputs(&programs.iter().map(loaded).collect::<Vec<_>>());
    programs.iter().zip(outputs).for_each(|(program, ours)| check_loaded(program, &ours));
}

#[test]
fn generated_programs_print_as_in_real_lua_on_the_host() {
    for seed in 0..scaled(150, 1500) {
        let collector = if seed % 4 == 0 { Collector::Stressed } else { Collector::Usual };
        check_on_the_host(&generator::program(seed), collector);
    }
}

#[test]
fn generated_programs_print_as_in_real_lua_on_the_console() {
    for batch in 0..scaled(1, 8) {
        let seeds = (0..40).map(|index| 10_000 + 40 * batch + index);
        check_on_the_console(&seeds.map(generator::program).collect::<Vec<_>>());
    }
}

/// Real Lua has no vectors, and no boxes for its numbers.
#[test]
fn the_assembly_loop_agrees_with_its_rust_twin_on_extreme_operands() {
    let values = "0, 1, -1, 7, 32768, 16777217, 1073741823, -1073741824, 1 << 30, math.mininteger, \
        0.0, -0.0, 1.0, -0.5, 0.1, 6e-11, 5e-11, 1e-44, 1073741760.0, 3e38, math.huge, 0 / 0, nil, false, '2', \
        Vector3(1, -2.5, 0), Vector3(-3e38, 1e-40, math.huge)";
    let operators =
        ["+", "-", "*", "/", "//", "%", "&", "|", "~", "==", "~=", "<", "<=", ">", ">="];
    let with = |operand: &str| {
        operators.map(|it| format!("function(a, b) return a {it} {operand} end,")).concat()
    };
    let constants = ["3", "-64", "0.75", "1000000", "math.huge"].map(with).concat();
    let text = format!(
        "local values = table.pack({values})
        local function row(f, b)
          local results = {{}}
          for i = 1, values.n do
            local ok, result = pcall(f, values[i], b)
            results[i] = math.type(result) and ('%q'):format(result) or tostring(ok and result)
          end
          print(table.concat(results, ' '))
        end
        for _, f in ipairs {{{}}} do for j = 1, values.n do row(f, values[j]) end end
        for _, f in ipairs {{{constants}
          function(a) return -a end, function(a) return not a end, function(a) return #a end,
          function(a) return Vector3(a, 1, a) end, function(a) return a.z end, function(a) return ({{4, 5}})[a] end,
          function(a) local n = 0 for _ = a, a + 2 do n = n + 1 if n > 5 then break end end return n end,
        }} do row(f) end",
        with("b")
    );
    let program = Program::new("twin", text);
    let on_the_console = console::outputs(std::slice::from_ref(&program));
    assert_same_output(&program, &on_the_console[0], &host::output(&program, Collector::Usual));
}

/// Operands of near and far exponents, with few and many bits, so that every way to round is taken.
#[test]
fn the_console_s_arithmetic_is_correctly_rounded() {
    let text = format!(
        "local seed = 1
        local function bits(count) seed = seed * 1664525 + 1013904223 return seed >> 32 - count end
        local function operand(spread)
          local x = math.ldexp((bits(24) | 1 << 23) >> bits(4), bits(8) % spread - spread // 2 - 16)
          return bits(1) == 0 and x or -x
        end
        for round = 1, {} do
          local hash, spread = 0, ({{2, 16, 60, 256}})[round % 4 + 1]
          for _ = 1, 250 do
            local a, b = operand(spread), operand(spread)
            for _, x in ipairs {{a + b, a - b, a * b, a / b, a * (1 + 2 ^ -20) - a, bits(25) * a, math.sqrt(math.abs(a))}} do
              local mantissa, exponent = math.frexp(x)
              hash = hash * 31 + (math.tointeger(mantissa * 2 ^ 24) or 0) + exponent
            end
          end
          print(hash)
        end",
        scaled(16, 400)
    );
    check_on_the_console(&[Program::new("rounding", text)]);
}
