local function try(f, ...) print(pcall(f, ...)) end
try(function() return 1, 2 end)
try(error, "plain", 0) try(error) try(error, 42)
try(function() error("here") end)
local function blame() error("caller", 2) end
try(function()
  blame()
end)
print(select(2, pcall(error, {code = 7})).code)
try(assert, false) try(assert, nil, "why") try(assert, 1, 2, 3)
print(xpcall(function(a, b) error(a .. b, 0) end, function(message) return "handled " .. message end, "x", "y"))
print(xpcall(math.max, print, 1, 2))
try(function() try(error, "inner") error("outer", 0) end)
print(pcall(pcall, error, "twice"))

undefined = nil
try(function() local t t.x = 1 end)
try(function() local t = {} return t.a.b end)
try(function() return undefined.x end)
try(function() undefined() end)
try(function() local t = {} t:missing() end)
try(function() local t = {} t.missing() end)
try(function() local t = {} return t.n + 1 end)
try(function(flag) return 2 * flag end, true)
try(function() local t = {} return "a" .. t end)
try(function(n) return #n end, 5)
try(function() local t = {} return -t end)
try(function() local t = {} return t & 1 end)
try(function() return 1 < "2" end)
try(function() return {} <= {} end)
try(function() local t = {} t[nil] = 1 end)
try(function(zero) return 1 % zero end, 0)
try(function() for _ = 1, 10, 0 do end end)
try(function() string.rep() end)
try(function() math.floor({}) end)
try(function() ("x"):rep("y") end)
try(function() table.insert({1}, 5, 1) end)
try(function() setmetatable(1, {}) end)
try(function() string.format("%d", 1.5) end)
try(function() string.char(256) end)

-- These are worded differently.
local function fails(f, ...) return not pcall(f, ...) end
print(fails(function(zero) return 1 // zero end, 0), fails(function(x) return x | 1 end, 1.5), fails(function(x) return x + 1 end, "a"))
print(fails(string.find, "a", "[a"), fails(string.find, "a", "(a"), fails(string.match, "a", "%"), fails(string.gsub, "a", "a", "%2"))
print(fails(string.format, "%y", 1), fails(string.format, "%d"), fails(table.concat, {{}}), fails(table.sort, {1, "a"}))
print(fails(select, 0), fails(next, {}, "missing"), fails(math.random, 2, 1), fails(tonumber, "1", 99), fails(ipairs), fails(nil))
print(fails(function() for _ = "a", 2 do end end), fails(function() for _ in 5 do end end), fails(table.insert, {}))
local function runaway() return 1 + runaway() end
print(select(2, pcall(runaway)):find("stack overflow") ~= nil)

local kept = 0
for i = 1, 50 do
  local ok, value = pcall(function() kept = kept + 1 if i % 3 == 0 then error(i) end return i end)
  kept = kept + (ok and value or -value)
end
print(kept)

print(pcall(function() assert(false) end))
print(pcall(function() assert(nil, "with its place") end))
print(pcall(function() assert(false, 7) end))
print(pcall(string.find, "aa", "(a)%2"))
