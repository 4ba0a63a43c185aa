print(math.floor(2.5), math.floor(-2.5), math.ceil(2.25), math.ceil(-2.25), math.floor(7), math.ceil(3.0))
print(math.abs(-3), math.abs(-0.5), math.abs(4), math.max(1, 2.5, 2), math.min(3, -1, 2.0), math.max(4), math.min(1, 1.0))
print(math.fmod(7, 3), math.fmod(-7, 3), math.fmod(7, -3), math.fmod(5.5, 2), select(2, math.modf(3.75)), select(2, math.modf(-3.75)))
print(math.modf(3.75) == 3, math.modf(-3.75) == -3, math.tointeger(3.0), math.tointeger(3.5), math.ult(1, -1), math.ult(-1, 1))
print(math.sqrt(16), math.sqrt(2.25), math.sqrt(1000000), math.sqrt(0), math.exp(0), math.log(1), math.log(8, 2), math.log(1000, 10))
print(math.sin(0), math.cos(0), math.huge, -math.huge, math.min(math.huge, 5), math.floor(math.pi * 1000))

for _ = 1, 200 do
  local fraction, die, ranged = math.random(), math.random(6), math.random(-3, 3)
  assert(fraction >= 0 and fraction < 1 and math.type(fraction) == "float")
  assert(die >= 1 and die <= 6 and ranged >= -3 and ranged <= 3 and math.type(die) == "integer")
end
local function draw(seed) math.randomseed(seed) return math.random(1000000) .. " " .. math.random(1000000) end
print(draw(1) == draw(1), draw(1) == draw(2))

-- A line that starts with ~ is compared to within its last digit.
for step = -24, 24 do
  local x, unit = step * 0.375, step / 32
  print("~", math.sin(x), math.cos(x), math.tan(unit), math.asin(unit), math.acos(unit), math.atan(x), math.atan(unit, -x + 1))
  print("~", math.exp(x), math.log(x + 10), math.log(x + 10, 3), math.sqrt(x + 10), (x + 10) ^ 1.5, 1.5 ^ x, math.deg(x), math.rad(step * 15))
  print("~", x / 7, 1 / (step + 0.5), x * unit * unit, step * 1000 / 3)
end
