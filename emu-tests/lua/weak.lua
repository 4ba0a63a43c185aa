local function count(t)
  local n = 0
  for _ in pairs(t) do n = n + 1 end
  return n
end
local function weak(mode) return setmetatable({}, {__mode = mode}) end
local kept = {}

-- Garbage is made in functions, so that no register still holds it.
local keys, values, both = weak("k"), weak("v"), weak("kv")
local function fill()
  for i = 1, 20 do
    local thing = i % 2 == 0 and {} or function() return i end
    if i <= 5 then kept[i] = thing end
    keys[thing], values[i], values["item" .. i], both[thing] = {i}, thing, thing, thing
  end
  keys.name, keys[1], values.text, values.number = {}, {}, ("long"):rep(20), 1.5
  both[("key"):rep(9)], both[coroutine.create(print)], both.lost = print, 1, {}
end
fill()
collectgarbage()
print(count(keys), count(values), #values, count(both))
print(keys[kept[3]][1], values[5] == kept[5], values[6], #values.text, both[("key"):rep(9)] == print)
kept = {}
collectgarbage()
print(count(keys), count(values), #values, count(both))
values[#values + 1] = kept
print(#values, values[1] == kept)

-- A value that refers to its own key does not keep it, and a chain lasts as long as its head.
local chain, head = weak("k"), {}
local function link()
  local key = head
  for _ = 1, 30 do
    local following = {}
    chain[key] = {following}
    key = following
  end
  local alone = {}
  chain[alone] = {owner = alone}
end
link()
collectgarbage()
print(count(chain))
head = nil
collectgarbage()
print(count(chain))

-- A key that was removed from an ordinary table is garbage.
local members, watched = {}, weak("k")
local function join_and_leave()
  local member = {}
  members[member], watched[member] = true, true
  members[member] = nil
end
join_and_leave()
collectgarbage()
print(next(members), next(watched))

-- The mode may come late, and a table may be its own metatable.
local late = {}
setmetatable(late, late)
late.__mode = "v"
local function add() late.thing = {} end
add()
collectgarbage()
print(late.thing, late.__mode)
setmetatable(late, nil)
add()
collectgarbage()
print(type(late.thing))

-- A traversal goes on through collections.
local seen, set = 0, weak("k")
for i = 1, 12 do
  kept[i] = {}
  set[kept[i]] = i
end
for key in next, set do
  set[key] = nil
  collectgarbage()
  seen = seen + 1
end
print(seen, next(set))

print(collectgarbage("isrunning"), collectgarbage("stop"), collectgarbage("isrunning"))
print(collectgarbage("restart"), collectgarbage("isrunning"), collectgarbage("incremental"))
repeat until collectgarbage("step")
print(pcall(function() collectgarbage("sweep") end))

do
  local watched, queue = setmetatable({}, {__mode = "k"}), {}
  local function pass_through()
    table.insert(queue, {})
    watched[table.remove(queue)] = true
  end
  pass_through()
  collectgarbage()
  print(next(watched))
end
