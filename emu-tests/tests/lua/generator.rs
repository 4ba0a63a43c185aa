//! Random programs that end, with integers and floats of every size.
//!
//! Expressions have no side effects, because Lua leaves their order open. They use only the
//! functions that every C library rounds alike. `show` gives a float's exact bits, and hides the
//! sign of a NaN, which differs from one host to another.

use fastrand::Rng;

use crate::Program;

const PRELUDE: &str = "local fuel, list, record = 36, {3, 1, 4, 1, 5, 9, 2, 6}, {a = 1, b = 2}
local object = setmetatable({a = 5}, {__index = {b = 7, plus = function(self, n) return self.a + n end}})
local function id(...) return ... end
local function swap(a, b) return b, a end
local function sum(...) local total = 0 for _, n in ipairs {...} do total = total + n end return total end
local function show(x) return x ~= x and 'nan' or ('%s %q %.3f'):format(x, x, x) end
global_integer, global_text = 11, 'g'
local i0, f0, s0, v0 = 2, 0.5, 'text', nil
";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Integer,
    Float,
    Text,
    Any,
    /// Takes an integer and a float, and gives the same.
    Function,
}

/// In a template, `I`, `F`, `S` and `V` stand for expressions of those kinds, and `C` for a
/// condition.
const INTEGERS: &[&str] = &[
    "I + I",
    "I - I",
    "I * I",
    "I << I % 40",
    "I >> I % 40",
    "I ~ I * 0x9e3779b1",
    "(I + I) % 999",
    "(I - I) // 3",
    "I * I % 1000",
    "I * 7 // 8",
    "(I + 1) // 2",
    "I // (I % 5 + 1)",
    "I % (I % 7 - 9)",
    "- I",
    "I & 255",
    "(I | I) % 512",
    "(I ~ I) % 512",
    "~ I // 2",
    "I % 16 << I % 5",
    "I % 900 >> I % 4",
    "# S",
    "list[I % 8 + 1]",
    "record.a",
    "record[C and 'a' or 'b']",
    "object.b",
    "object:plus(I) // 2",
    "math.tointeger(math.floor(F)) or I",
    "math.tointeger(math.ceil(F * 100)) or I",
    "math.max(I, I)",
    "math.abs(I)",
    "sum(I, swap(I, I)) // 3",
    "select('#', V, id(V, V))",
    "C and I or I",
    "({I, I, x = V})[2]",
    "(function(n) return (n + I) // 2 end)(I)",
    "S:byte() or I",
    "global_integer",
];
const FLOATS: &[&str] = &[
    "F + F",
    "F - F",
    "F * F",
    "F / F",
    "F + I",
    "I - F",
    "I * F",
    "I / I",
    "F / 10",
    "F * 0.98 + 1e-10",
    "F % F",
    "F // F",
    "F ^ 2",
    "math.sqrt(math.abs(F))",
    "math.fmod(F, F)",
    "math.deg(F)",
    "math.rad(I)",
    "select(2, math.modf(F))",
    "tonumber(('%.5e'):format(F)) or F",
    "(F + F) % 64",
    "(F - I) % -32",
    "F * (I % 9) % 50",
    "I % 400 / 16",
    "(I % 20 / 4) * (I % 20 / -4)",
    "- F",
    "F // 2.5",
    "F % 0.75",
    "math.min(F, F)",
    "C and F or F",
    "(swap(V, F))",
    "(I % 9) ^ 2",
];
const TEXTS: &[&str] = &[
    "(S .. S):sub(1, 12)",
    "(I .. S .. show(F)):sub(-12)",
    "S:upper()",
    "S:reverse()",
    "S:sub(I % 7 - 3, I % 9)",
    "('%3d%.3s'):format(I, S)",
    "tostring(C)",
    "type(V)",
    "(S:gsub('%d', '#'))",
    "S:match('%a+') or S",
    "global_text",
];
const VALUES: &[&str] =
    &["I", "show(F)", "S", "C", "nil", "V and V", "V or V", "not V", "(id(V, V))", "record.c"];
const CONDITIONS: &[&str] = &[
    "I < I",
    "I <= 3",
    "I >= F",
    "F > F",
    "0.5 < F",
    "I == I",
    "I ~= F",
    "F == F",
    "F <= F",
    "S < S",
    "S == S",
    "V == V",
    "V ~= nil",
    "C and C",
    "C or C",
    "not C",
    "not (V or C)",
    "(C or C) and C",
];
/// `i`, `f`, `s` and `v` between dollar signs stand for variables to assign.
const SIMPLE_STATEMENTS: &[&str] = &[
    "$i$ = I",
    "$f$ = F",
    "$s$ = S",
    "$v$ = V",
    "list[I % 8 + 1] = I",
    "record.a, record.c = I, V",
    "object.a = I",
    "$i$, $s$, $v$ = I, id(S)",
    "$f$, $i$ = swap(I, F)",
    "global_integer, global_text = I, S",
    "print(I, show(F), S, V)",
    "print(V, id(V, V))",
    "table.insert(list, I % 8 + 1, I) table.remove(list)",
    "table.sort(list)",
];

struct Generator {
    random: Rng,
    /// The variables in scope, and whether each may be assigned.
    scope: Vec<(String, Kind, bool)>,
    names: u32,
}

pub(crate) fn program(seed: u64) -> Program {
    let first = [("i0", Kind::Integer), ("f0", Kind::Float), ("s0", Kind::Text), ("v0", Kind::Any)];
    let scope = first.map(|(name, kind)| (name.to_owned(), kind, true)).into();
    let mut generator = Generator { random: Rng::with_seed(seed), scope, names: 0 };
    let body = generator.block(14, 3);
    let end = "print(i0, show(f0), s0, v0, table.concat(list, ' '), record.a, global_integer)";
    Program::new(&format!("seed-{seed}"), format!("{PRELUDE}{body}{end}\n"))
}

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn variable(&mut self, kind: Kind, to_assign: bool) -> Option<String> {
        let fitting = self.scope.iter().filter(|it| it.1 == kind && (it.2 || !to_assign));
        self.random.choice(fitting.map(|it| it.0.clone()).collect::<Vec<_>>())
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn declare(&mut self, kind: Kind, is_assignable: bool) -> String {
        let name = self.name();
        self.scope.push((name.clone(), kind, is_assignable));
        name
    }

    fn leaf(&mut self, kind: Kind) -> String {
        match kind {
            _ if self.random.u8(..3) != 0 => self.variable(kind, false).unwrap(),
            Kind::Integer if self.random.u8(..6) == 0 => {
                format!("({:#x})", self.random.i32(..) >> self.random.u8(..12))
            }
            Kind::Float if self.random.u8(..6) == 0 => {
                format!("({}e{})", self.random.i32(-999..1000), self.random.i32(-44..36))
            }
            Kind::Float if self.random.bool() => {
                format!("({:.3})", self.random.f64() * 200.0 - 50.0)
            }
            Kind::Integer if self.random.bool() => format!("({})", self.random.i32(-999..1000)),
            Kind::Integer => self.random.i32(0..5).to_string() + " ",
            Kind::Float => format!("({:?})", f64::from(self.random.i32(-200..200)) / 16.0),
            Kind::Text => format!("('{}')", self.pick(&["", "a", "abc", "12", "Lua 5", "z"])),
            _ => self.pick(&["nil", "true", "false"]).into(),
        }
    }

    fn expression(&mut self, letter: char, depth: u32) -> String {
        let (kind, templates) = match letter {
            'I' => (Kind::Integer, INTEGERS),
            'F' => (Kind::Float, FLOATS),
            'S' => (Kind::Text, TEXTS),
            'V' => (Kind::Any, VALUES),
            _ if depth == 0 => (Kind::Any, &CONDITIONS[..11]),
            _ => (Kind::Any, CONDITIONS),
        };
        if letter != 'C' && (depth == 0 || self.random.u8(..4) == 0) {
            return self.leaf(kind);
        }
        let template = self.pick(templates);
        format!("({})", self.fill(template, depth.saturating_sub(1)))
    }

    fn fill(&mut self, template: &str, depth: u32) -> String {
        let mut text = String::new();
        for (index, part) in template.split('$').enumerate() {
            if index % 2 == 1 {
                let kinds = [("i", Kind::Integer), ("f", Kind::Float), ("s", Kind::Text)];
                let kind = kinds.iter().find(|it| it.0 == part).map_or(Kind::Any, |it| it.1);
                text += &self.variable(kind, true).unwrap();
                continue;
            }
            for letter in part.chars() {
                match letter {
                    'I' | 'F' | 'S' | 'V' | 'C' => text += &self.expression(letter, depth),
                    _ => text.push(letter),
                }
            }
        }
        text
    }

    fn block(&mut self, statements: u32, depth: u32) -> String {
        let outer = self.scope.len();
        let text = (0..statements).map(|_| self.statement(depth) + ";\n").collect();
        self.scope.truncate(outer);
        text
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.random.u8(..if depth == 0 { 7 } else { 10 }) {
            0 | 1 => {
                let values = self.fill("I, F, S, V", 2);
                let kinds = [Kind::Integer, Kind::Float, Kind::Text, Kind::Any];
                let count = self.random.usize(1..5);
                let names: Vec<_> =
                    kinds[..count].iter().map(|&kind| self.declare(kind, true)).collect();
                format!("local {} = {values}", names.join(", "))
            }
            2 | 3 if let Some(function) = self.variable(Kind::Function, false) => {
                let template = self.pick(&[
                    "$i$, $f$ = @(I, F)",
                    "$v$, $i$ = pcall(@, I, F, V)",
                    "fuel = fuel - 2 $i$ = coroutine.wrap(@)(I, F)",
                    "print((@(I, F)))",
                ]);
                self.fill(&template.replace('@', &function), 2)
            }
            2..7 => {
                let template = self.pick(SIMPLE_STATEMENTS);
                self.fill(template, 3)
            }
            _ => self.compound(depth - 1),
        }
    }

    fn compound(&mut self, depth: u32) -> String {
        let (outer, length, name) = (self.scope.len(), self.random.u32(1..5), self.name());
        let (condition, integer) = (self.fill("C", 2), self.fill("I", 1));
        let (head, tail) = match self.random.u8(..10) {
            0 => (format!("if {condition} then"), format!("else {} end", self.block(2, depth))),
            1 => (
                format!("if {} then", self.fill("V", 2)),
                format!("elseif {condition} then {} end", self.block(1, depth)),
            ),
            2 => {
                let range = self.pick(&["1, 3", "I % 3, 2", "2, I % 3 - 1, -2"]);
                let range = self.fill(range, 1);
                let head = format!("for {} = {range} do", self.declare(Kind::Integer, true));
                (head, format!("if {condition} then break end end"))
            }
            3 => {
                (format!("for {} = 0.1, 1, 0.3 do", self.declare(Kind::Float, false)), "end".into())
            }
            4 => {
                let items = self.fill("{S, id(S)}", 1);
                let [index, item] =
                    [Kind::Integer, Kind::Text].map(|kind| self.declare(kind, false));
                let head = format!(
                    "for {index}, {item} in ipairs {items} do if {condition} then goto {name} end"
                );
                (head, format!("::{name}:: end"))
            }
            5 => (
                format!("local {name} = 0 while {name} < 3 and {condition} do {name} = {name} + 1"),
                "end".into(),
            ),
            6 => (
                format!("local {name} = 0 repeat local last = {name} {name} = last + 1"),
                format!("until last > 1 or {condition}"),
            ),
            7 => (
                "print(pcall(function()".into(),
                format!("if {condition} then error({integer}) end end))"),
            ),
            8 => {
                let head = format!(
                    "for {name} in coroutine.wrap(function() fuel = fuel - 2 coroutine.yield({integer})"
                );
                (head, format!("coroutine.yield({condition}) end) do print({name}) end"))
            }
            _ => return self.function(name, depth),
        };
        let body = self.block(length, depth);
        self.scope.truncate(outer);
        format!("{head}\n{body}{tail}")
    }

    /// It may call itself, until the program's fuel runs out.
    fn function(&mut self, name: String, depth: u32) -> String {
        self.scope.push((name.clone(), Kind::Function, false));
        let outer = self.scope.len();
        let [integer, float] = [Kind::Integer, Kind::Float].map(|kind| self.declare(kind, true));
        let rest = self.pick(&["", ", ..."]);
        let (body, results) = (self.block(4, depth), self.fill("I, F", 2));
        self.scope.truncate(outer);
        format!(
            "local function {name}({integer}, {float}{rest})\n\
             fuel = fuel - 1 if fuel < 0 then return 0, 0.5 end\n{body}return {results} end"
        )
    }
}
