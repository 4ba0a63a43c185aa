-- Metamethods and coroutines that call each other.

local fibonacci = setmetatable({1, 1}, {__index = function(known, n)
  known[n] = known[n - 1] + known[n - 2]
  return known[n]
end})
print(fibonacci[30])

local function countdown(from)
  return coroutine.wrap(function()
    coroutine.yield(from)
    if from > 1 then for number in countdown(from - 1) do coroutine.yield(number) end end
  end)
end
local sum = 0
for number in countdown(25) do sum = sum + number end
print(sum)

local callable = function(...) return select("#", ...) end
for _ = 1, 100 do callable = setmetatable({}, {__call = callable}) end
print(callable())
