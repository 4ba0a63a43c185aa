//! Files that are long but not deep, as tools write them.

use crate::host::{self, Collector};
use crate::{Program, assert_same_output, console, oracle};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn check(name: &str, text: String) -> Program {
    let program = Program::new(name, text);
    let ours = host::output(&program, Collector::Usual);
    assert_same_output(&program, &ours, &oracle::output(&program));
    program
}

#[test]
fn a_loop_may_hold_more_code_than_a_jump_reaches() {
    let arms = lines(2500, |n| format!("elseif key == {n} then sum = sum + {} t.x = key", n * 7));
    let text = format!(
        "local sum, t, again = 0, {{}}, 2
        ::top::
        for _, key in ipairs {{0, 900, 2499, -1, 1700, 2500, 3}} do for _ = 1, 2 do
          if key < 0 then goto next {arms} else break end
          print(key, sum)
          ::next::
        end end
        again = again - 1
        if again > 0 then goto top end"
    );
    let program = check("chain", text);
    let on_the_console = console::outputs(std::slice::from_ref(&program));
    assert_same_output(&program, &on_the_console[0], &oracle::output(&program));
}

#[test]
fn statements_of_any_kind_may_follow_each_other_at_length() {
    for line in [
        "if n > 5 then n = n - 3 end",
        "while n > 9 do n = n - 1 end",
        "repeat until true",
        "do end",
        "for _ = 1, 2 do end",
        "function t.f() return -n end",
        "type 'a'",
        "do local a <const> = 1 end",
    ] {
        let body = lines(4000, |_| line.into());
        check("flat", format!("local n, t = 5000, {{}} if n then {body} end print(n)"));
    }
}

#[test]
fn expressions_and_tables_may_be_long() {
    let tests = lines(3000, |n| format!("or n == {}", n * 2));
    let terms = lines(3000, |n| format!("+ t.n * {}", n % 9));
    let fields = lines(2000, |n| format!("key{n} = {n}, {n},"));
    let calls = ":next()".repeat(2000);
    let text = format!(
        "local t = {{n = 1, next = function(t) t.n = t.n + 1 return t end}}
        for n = 5997, 6000 do print(false {tests}) if false {tests} then print 'yes' end end
        print(t and 0 {terms}, t and t{calls}.n)
        local big = t and {{{fields}}} or nil
        print(#big, big.key1999, big[2000])"
    );
    check("long", text);
}

#[test]
fn an_error_far_into_a_file_has_its_line() {
    let (sums, blank) = ("a=a+1 ".repeat(70_000), "\n".repeat(70_000));
    let text = format!(
        "print(pcall(function() local a = 0 while a do
          if a > 0 then error 'near' end
          {sums} {blank} print(pcall(error, 'far', 2))
        end end))"
    );
    check("far", text);
}

#[test]
fn what_lua_skips_is_skipped() {
    let text = "print(1)\x0c\x0bprint(('a\x0cb\\z \n\n\x0b c'):byte(1, -1)) -- \\z\n\n print([[\\z\n\n\x0c]])";
    check("spaces", text.into());
    assert_eq!(host::output(&Program::new("a", "# é\nprint(2)"), Collector::Usual), "2\n");
}

#[test]
fn a_file_may_have_many_locals_and_globals() {
    let locals = lines(198, |n| format!("local v{n} = tonumber '{n}'"));
    let sum = lines(198, |n| format!("+ v{n}"));
    let functions = lines(3000, |n| format!("function F{n}() return 'text {n}' end"));
    check(
        "many",
        format!("{locals} {functions} print((function() return 0 {sum} end)(), F2999())"),
    );
}
