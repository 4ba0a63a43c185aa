-- Values pass through `id`, so that the VM works them out and not the compiler.
local function id(...) return ... end
local function exact(x) return ("%q"):format(x) end
local function message(...) return (select(2, pcall(...)):gsub("^.-:%d+: ", "")) end

print(math.floor(id(799999) / 10), math.floor(id(59999) / 60000), math.floor(id(0xC04080) / 256) % 256)
print(math.floor(id(200) * 0.1), math.floor(id(1000) * 0.7), math.floor(id(3000000) * 0.01), id(0.1) * 10)
local clock, score, speed = 0, 70000, 5
for _ = 1, 2000 do clock, score, speed = clock + 1 / 60 / 900, score + 0.125, speed * 0.9 end
print(clock, score, exact(speed), speed < 1e-10, speed == 0)

print(1e-10, 1e30, 1e-40, 1e38 * 10, 16777217, 16777217.0, 2147483647, 2147483648, -2147483648, 0xffffffff, 1e15)
print(math.maxinteger + id(1), math.mininteger - id(1), -math.mininteger, math.mininteger // id(-1), math.mininteger % id(-1))
print(id(1) << 30, id(1) << 31, id(-1) >> 1, ~id(0x7fffffff), id(0x40000000) + 0x40000000, id(65536) * 65536, id(46341) * 46341)
print(math.maxinteger + 0.0, math.maxinteger < 2 ^ 31, id(16777217) == 16777216.0, id(16777217) > 16777216.0, math.mininteger == -2 ^ 31)
print(id(0) / 0, -(id(0) / 0), math.sqrt(-1), id(0) / 0 == id(0) / 0, math.huge - math.huge, -id(0.0), id(0.0) * -1, id(-0.0) == 0)
local nan = id(0) / 0
print(nan == nan, nan ~= nan, nan < 1, nan >= 1, rawequal(nan, nan), math.max(nan, 1), math.min(1, nan), math.type(nan))
print(id(5) % math.huge, id(-5) % math.huge, id(5) % -math.huge, id(1e30) % 7, id(5) // 0.0, id(-0.0) % 1, id(1) / 1e38)

local seed = 7
for _ = 1, 5 do
  seed = seed * 1103515245 + 12345
  print(seed, seed % (1 << 30), (seed >> 16) & 0x7fff, seed % 2 ^ 32, ("%x %08X %u %o"):format(seed, seed, seed, seed))
end

local keys = {[1e30] = "large", [0x7fffffff] = "most", [1e-20] = "small", [math.huge] = "all", [2 ^ 30] = "whole"}
print(keys[id(1e30) * 1], keys[math.maxinteger - id(0)], keys[id(2e-20) / 2], keys[id(1) / 0], keys[id(1) << 30], keys[nan])
for n = 1, 40 do keys[n * 0x9e3779b1] = n end
for n = 1, 40, 2 do keys[n * 0x9e3779b1] = nil end
local total = 0
for key, value in pairs(keys) do
  assert(keys[key + 0] == value and (next(keys, key + 0)) == (next(keys, key)))
  total = total + (tonumber(value) or 0)
end
print(total, math.type(next {[id(2) ^ 30] = 1}), message(function() keys[nan] = 1 end))

local function range(...)
  local values, start, limit, step = {}, ...
  for value = start, limit, step or 1 do
    values[#values + 1] = value
    if #values == 5 then break end
  end
  return table.concat(values, " ")
end
print(range(1, math.huge), range(0.1, 0.45, 0.1), range(1, 2.5), range(3, 0.5, -1), range(1e30, 3e30, 1e30), range("1", "2"))
print(range(math.maxinteger - 1, math.maxinteger), range(0x3ffffffe, 0x40000001), range(math.mininteger + 1, -math.huge, -1))
print(range(0, math.maxinteger, 0x40000000), range(1, nan), range(1, -math.huge), range(2, 1, -0.5), range(1, "2"))

print(("%.3f %10.2e %g %g %G %#g %.0f %5.1f|%-8.2f|%+.1f %08.2f"):format(1e10, 12345.678, 1e-5, 1e30, 1e-10, 1.5, 2.5, 0.25, -1, 1, -3.14159))
print(("%.20f %.50g %f %5.1f %e"):format(0.1, 1e-10, math.huge, -math.huge, 0))
print(("%a %A %.1a %.0a %a %a %10.8a"):format(1, 0.1, 0.1, 1.5, 0, 1e-42, 3), exact(0.5), exact(math.huge), exact(nan), exact(math.mininteger))
print(tonumber("1e-10"), tonumber("99999999999"), tonumber("0x1ffffffff"), tonumber("inf"), tonumber("nan"), tonumber("\v1\f"), tonumber("7fffffff", 16))
print(math.tointeger(2 ^ 31), math.tointeger(-2 ^ 31), math.floor(1e30), math.ceil(-1e10), math.abs(math.mininteger), math.abs(-0.0))
print(math.modf(5), math.modf(-math.huge), math.modf(1e20), math.fmod(math.mininteger, -1), math.fmod(-6, 2.0), math.modf(-2.5))
print(math.pow(2, 10), math.log10(1000), math.ldexp(0.75, 4), math.cosh(0), math.sinh(0), math.tanh(99), math.frexp(12))
print(10 ^ 9, id(10) ^ -3, id(2) ^ 100, id(-8) ^ (1 / 3), id(0) ^ -1, math.sin(math.pi), math.log(0), math.asin(2), math.exp(100))
print(message(function() return id(1) // 0 end), message(function() return id(1) % 0 end), message(function() return id(2 ^ 31) | 0 end))
print(message(range, 1, 2, 0), message(range, 1, {}), message(range, "a", 2), (pcall(math.random, 2, 1)), math.type(math.random(0)))

-- Nine digits, and `%q`, give back the very float.
local lost, float = 0, 1.1754944e-38
while float < 3e38 / 1.37 do
  if tonumber(("%.9g"):format(float)) ~= float or tonumber(exact(-float)) ~= -float then lost = lost + 1 end
  float = float * 1.37
end
print(lost)
