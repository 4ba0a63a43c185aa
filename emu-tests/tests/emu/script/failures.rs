//! A script that fails is reported and stopped, and the others go on.

use emu_tests::json;
use emu_tests::scripted::{boot, checked, running};

#[test]
fn each_kind_of_failure_names_its_place_and_stops_that_script_alone() {
    for (body, words) in [
        ("local t = nil return t.x", "attempt to index"),
        ("error('on purpose')", "on purpose"),
        ("while true do end", "endless"),
        ("local function down() return 1 + down() end down()", "stack overflow"),
        ("local all = {} while true do all[#all + 1] = {} end", "heap"),
    ] {
        let bad = format!(
            "local function inner()\n{body}\nend\nfunction Update()\ninner() print('on')\nend"
        );
        let project = checked(
            json!({"objects": [running("bad", json!({"name": "Culprit"}))]}),
            "ticks(5) print(#{1, 2, 3})",
        )
        .file("bad.lua", bad)
        .setting("lua", json!({"callback_cycles": 20_000_000, "heap_kib": 128}));
        let mut run = boot(&project, "");
        assert_eq!(run.allow_script_errors().until_quit(), 0);
        let log = run.log();
        for wanted in
            [words, "bad.lua:2", "stack traceback", "on \"Culprit\" has been stopped\n3\n"]
        {
            assert!(log.contains(wanted), "no {wanted:?} in\n{log}");
        }
        assert_eq!(run.script_errors(), 1, "{log}");
    }
}
