local unpack = table.unpack or unpack
print(unpack({1, 2}), _VERSION, _G._G == _G, _ENV.print == print, _G.math == math, (loadstring or load)("return 3")())
print(jit, setfenv, bit32 or bit, rawget(_G, "love"), table.getn, type(rawget(_G, "pairs")))

tally = 1
print(_ENV.tally, _ENV["tal" .. "ly"])
_ENV.tally, _G.only_there = 2, "here"
print(tally, only_there)
tally = nil
print(pcall(function() return only_there.a.b end))

local plain = tostring
tostring = function(value) return "<" .. plain(value) .. ">" end
local wrapped = tostring(1)
tostring = plain
print(wrapped)

local function sandboxed(_ENV)
  width = height * 2
  function area() return width * height end
  return area()
end
local box = {height = 3}
print(sandboxed(box), box.width, pcall(function() return sandboxed({}) end))

function math.middle(a, b) return (a + b) // 2 end
function string:framed() return "[" .. self .. "]" end
table.second = table.second or function(list) return list[2] end
print(math.middle(2, 8), ("a"):framed():upper(), string.framed("b"), table.second({4, 5}))
math.middle, string.framed, table.second = nil
print(math.middle, ("a").framed)

local names = {}
for name in pairs(coroutine) do names[#names + 1] = name end
table.sort(names)
print(table.concat(names, " "), rawget(math, "floor") == math.floor, next(table) ~= nil)

local strings = getmetatable("")
print(strings.__index == string, getmetatable(math))
strings.__call = function(text, i) return text:sub(i, i) end
strings.__index = function(text, key) return string[key] or string.sub(text, key, key) end
print(("abc")(2), ("abc")[3], ("abc"):len())
strings.__call, strings.__index = nil, string

local ranked = {__lt = function(a, b) return a.rank < b.rank end}
local low, high = setmetatable({rank = 1}, ranked), setmetatable({rank = 2}, ranked)
print(low <= high, high <= low, low >= low)

local outer
print(pcall(function() return outer.x end))
print(coroutine.isyieldable(coroutine.create(print)), coroutine.isyieldable())
print(pcall(function() coroutine.wrap(function() error("inside") end)() end))
print(pcall(function() rawset({}, 1) end))

local function with_longer_lengths(body)
  local plain = rawlen
  rawlen = function(value) return plain(value) + 100 end
  body()
  rawlen = plain
end
with_longer_lengths(function() print(rawlen("abc")) end)
print(rawlen("abc"))
