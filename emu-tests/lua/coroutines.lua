local co = coroutine.create(function(a, b)
  local c, d = coroutine.yield(a + b, "first")
  print(c, d, coroutine.isyieldable(), select(2, coroutine.running()))
  print(coroutine.yield())
  return "done", nil
end)
print(type(co), coroutine.status(co), coroutine.resume(co, 1, 2))
print(coroutine.resume(co, "c")) print(coroutine.resume(co, 1, nil, 3)) print(coroutine.status(co), coroutine.resume(co))
print(coroutine.isyieldable(), select(2, coroutine.running()), (pcall(coroutine.yield)))

local function walk(tree)
  if tree then walk(tree.left) coroutine.yield(tree.value) walk(tree.right) end
end
local function grow(low, high)
  local middle = (low + high) // 2
  return low <= high and {value = middle, left = grow(low, middle - 1), right = grow(middle + 1, high)}
end
local seen = {}
for value in coroutine.wrap(function() walk(grow(1, 20)) end) do seen[#seen + 1] = value end
print(table.concat(seen, " "))

local outer
outer = coroutine.create(function()
  local inner = coroutine.wrap(function()
    coroutine.yield(coroutine.status(outer))
    return coroutine.resume(outer)
  end)
  coroutine.yield(inner(), coroutine.status(outer), coroutine.running() == outer)
  return inner()
end)
print(coroutine.resume(outer)) print(coroutine.resume(outer))

local guarded = coroutine.wrap(function()
  print(pcall(function() error(coroutine.yield("inside pcall"), 0) end))
  error({code = 3})
end)
print(guarded()) print(select(2, pcall(guarded, "thrown")).code) print((pcall(guarded)))
local broken = coroutine.create(function() local t return t.x end)
print(coroutine.resume(broken)) print(coroutine.status(broken), coroutine.close(broken))
local paused = coroutine.create(coroutine.yield)
print(coroutine.resume(paused, 5)) print(coroutine.close(paused), coroutine.status(paused))

local function deep(n) if n == 0 then return coroutine.yield("bottom") end return 1 + deep(n - 1) end
local diver = coroutine.wrap(deep)
print(diver(200), diver(0.5))

local shared, tasks = 0, {}
for i = 1, 20 do
  tasks[i] = coroutine.wrap(function(...)
    local mine = select("#", ...)
    while true do mine, shared = mine + i, shared + mine coroutine.yield(function() return mine end) end
  end)
end
for _ = 1, 5 do for _, task in ipairs(tasks) do local peek = task(1, 2) shared = shared + peek() end end
print(shared)
