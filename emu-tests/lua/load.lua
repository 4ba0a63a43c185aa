print(load("return 1 + 2, ...")("a", nil))
print(load("local a, b = ... return function(c) a = a + c return a * b end")(1, 10)(2))

local settings = {depth = 2}
assert(load("width = depth * 4 title = 'a\\tb\\65\\x42\\u{20AC}' .. [==[\n]]]==]", "s", "t", settings))()
print(settings.width, settings.title, (pcall(load("return print.x", "s", "t", {}))))

local pieces, index = {"return ", "{1, 2; n", " = 3, [4] = 5}"}, 0
local made = load(function()
  index = index + 1
  return pieces[index]
end)()
print(#made >= 2, made.n, made[4])

load("loaded_global = 7")()
print(_G.loaded_global, load("return string.rep('ab', 2), ('x'):upper(), math.max(1, 2)")())

-- A function outlives all else that was made with it.
local greet = load("local word = 'hel' .. 'lo' return function() return word .. ', unheard-of text' end")()
collectgarbage()
print(greet())

for _, source in ipairs {
  "x =", "return 1 +\n\n* 2", "x = 'open", "x = 3x", "a.b", "x = '\\q'", "f() = 1",
  "return function() return ... end",
} do
  print(load(source, "=source"))
end
for _, source in ipairs {
  "break", "goto nowhere", "local a <const> = 1 a = 2", "::a:: ::a::", "goto b local c ::b:: c = 1",
  "if x then", "--[[", "\27Lua",
} do
  print((load(source)))
end
print(load("x = = 1"))
print(load("return 1", "s", "b"))
