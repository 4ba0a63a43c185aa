local Animal = {}
Animal.__index = Animal
function Animal.new(name) return setmetatable({name = name}, Animal) end
function Animal:speak() return self.name .. " says " .. self:sound() end
function Animal:sound() return "nothing" end
local Dog = setmetatable({}, Animal)
Dog.__index = Dog
function Dog:sound() return "woof" end
print(Animal.new("cat"):speak(), setmetatable(Animal.new("rex"), Dog):speak(), getmetatable(Dog) == Animal, getmetatable({}))

local Box = {}
local function box(value) return setmetatable({value = value}, Box) end
local function open(x) return type(x) == "table" and x.value or x end
for name in ("add sub mul div mod pow idiv band bor bxor shl shr concat"):gmatch("%a+") do
  Box["__" .. name] = function(a, b) return name .. open(a) .. open(b) end
end
Box.__unm = function(a) return -a.value end
Box.__bnot = function() return "bnot" end
Box.__len = function(a) return a.value end
Box.__eq = function(a, b) return a.value == b.value and "yes" end
Box.__lt = function(a, b) return open(a) < open(b) end
Box.__le = function(a, b) return open(a) <= open(b) and 1 or nil end
Box.__call = function(self, ...) return self.value, ... end
Box.__tostring = function(a) return "box " .. a.value end
local a, b = box(1), box(2)
print(a + b, a - 1, 3 * a, a / 2.5, a % b, a ^ 2, 7 // a, a & 1, 1 | a, a ~ b, a << 1, 1 >> a, 1 + a, a * 2)
print(a .. b, a .. "s", "s" .. a, "x" .. "y" .. a .. "z", 1 .. a, -b, ~a, #b)
print(a == b, a == box(1), a ~= box(1), a == 1, rawequal(a, box(1)), a < b, a > b, a <= 1, 2 <= a, a >= 0, 5 > a)
print(a(7, 8)) print(pcall(b, 9)) print(a, tostring(b), ("%s|%6s"):format(a, b))
local function tail() return a("tail") end
print(tail())

local store, log = {}, {}
local proxy = setmetatable({present = 1}, {
  __index = function(_, key) log[#log + 1] = "get " .. key return store[key] end,
  __newindex = function(_, key, value) log[#log + 1] = "set " .. key store[key] = value end,
  __len = function() return #store end,
  __pairs = function() return next, store, nil end,
})
proxy.present, proxy[1] = 2, "one"
table.insert(proxy, "two")
print(proxy.present, proxy.absent, rawget(proxy, 1), table.concat(proxy, "+"), table.unpack(proxy))
for i, v in ipairs(proxy) do print(i, v) end
for k, v in pairs(proxy) do print(k, v) end
print(table.concat(log, ","))

local base = {}
local front = setmetatable({}, {__newindex = base, __index = base})
front.x = 1
front.x = front.x + 1
print(rawget(front, "x"), base.x)
local chain = {deep = "found"}
for _ = 1, 30 do chain = setmetatable({}, {__index = chain}) end
print(chain.deep, chain.missing)

local late = {}
local object = setmetatable({}, late)
print(object.x) late.__index = {x = 1} print(object.x) late.__index = nil print(object.x)
local locked = setmetatable({}, {__metatable = "locked"})
print(getmetatable(locked), pcall(setmetatable, locked, {}))
print(setmetatable(a, nil) == a, getmetatable(a), tostring(setmetatable({}, {__name = "Thing"})):match("^Thing: "))

table.__index = table
print(setmetatable({"a", "b"}, table):concat("-"), #math)
table.__index = nil
