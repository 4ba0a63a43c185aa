local function three() return 1, 2, 3 end
local function none() end
print(three(), three())
print((three()), (none()), none())
print(#{three(), three()}, #{three(), (three())}, #{none()})
local a, b, c, d = 0, three()
print(a, b, c, d)

local function count(...) return select("#", ...), ... end
print(count()) print(count(nil)) print(count(nil, nil, 3)) print(count(three()))
print(select(2, "a", "b", "c")) print(select(-1, "a", "b", "c")) print(select(4, "a", "b", "c"))
local function rest(first, second, ...) local x, y = ... return second, first, x, y, #{...}, (...) end
print(rest()) print(rest(1)) print(rest(1, 2, 3)) print(rest(1, 2, 3, 4, 5))

local function counter()
  local n = 0
  return function() n = n + 1 return n end, function() return n end
end
local step, peek = counter()
local other = counter()
print(step(), step(), other(), peek())

local made = {}
for i = 1, 3 do made[#made + 1] = function() i = i + 10 return i end end
for _, word in ipairs {"x", "y"} do made[#made + 1] = function() return word end end
local k = 0
while k < 2 do k = k + 1 local mine = k made[#made + 1] = function() mine = mine * 2 return mine + k end end
repeat local last = k k = k + 1 made[#made + 1] = function() return last end until (function() return last > 2 end)()
for _, f in ipairs(made) do print(f(), f()) end

local function outer(x) return function(y) return function(z) x = x + 1 return x + y + z end end end
local add = outer(100)
print(add(20)(3), add(40)(5))

local function loop(n, sum) if n == 0 then return sum end return loop(n - 1, sum + n) end
local odd
local function even(n) if n == 0 then return true end return odd(n - 1) end
function odd(n) if n == 0 then return false end return even(n - 1) end
local function depth(n) if n == 0 then return 0 end return 1 + depth(n - 1) end
local function forward(...) return count(...) end
print(loop(3000, 0), even(1001), depth(500), forward(nil, 2))

local account = {balance = 5, nested = {}}
function account:deposit(amount) self.balance = self.balance + amount return self end
function account.nested.twice(x) return x * 2 end
print(account:deposit(1):deposit(2).balance, account.nested.twice(4), type "text", #table.pack {1, 2}, ("x"):rep(2))
print(select("#", table.unpack({}, 1, 200)), (select(150, string.byte(("ab"):rep(100), 1, -1))))
print(type(print), type(none), type(nil), type(2), type({}), type(true), type(math), print == print, none == three)

local function range(n)
  return function(limit, at) if at < limit then return at + 1, at * at, "third" end end, n, 0
end
for i, square, third, fourth in range(2) do print(i, square, third, fourth) end
local shapes, again = require("lib.shapes"), require "lib.shapes"
print(shapes == again, shapes.area(3, 4), again.calls)
