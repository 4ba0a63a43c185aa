std = "lua54"
max_line_length = 140
-- Callbacks are globals that the engine calls, with arguments that they need not use.
allow_defined_top = true
unused_args = false
-- The API's names start with a capital, and the bake checks them.
ignore = {"131", "11[23]/[A-Z].*"}
-- The language's own tests are odd on purpose.
files["emu-tests/lua"] = {only = {"0.."}}
