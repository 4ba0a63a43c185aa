-- `__gc`. The collector cannot call Lua, so it only marks the tables that are due, and these
-- versions of `setmetatable` and `collectgarbage` call their finalizers.

local REGISTERED_PER_STEP, STEP_KIB = 8, 2

-- Each table with its number. The mode's zero makes the collector keep a key that is garbage,
-- negate its number, and set item 1.
local registry = setmetatable({false}, {__mode = "k\0"})
local count, is_finalizing = 0, false
local library = {}

local function finalize()
  if is_finalizing or not registry[1] then return end
  is_finalizing, registry[1] = true, false
  local due = {}
  for object, number in next, registry, 1 do
    if number < 0 then due[#due + 1] = object end
  end
  table.sort(due, function(a, b) return registry[a] < registry[b] end)
  for _, object in ipairs(due) do
    registry[object] = nil
    local finalizer = METAMETHOD(object, "__gc")
    if finalizer then pcall(finalizer, object) end
  end
  is_finalizing = false
end

-- Raises a failure again as if the script had called the built-in function itself.
local function fail(name, message)
  error(message:gsub("'%?'", name), 3)
end

function library.setmetatable(...)
  local is_good, object = pcall(setmetatable, ...)
  if not is_good then fail("'setmetatable'", object) end
  if METAMETHOD(object, "__gc") ~= nil and not registry[object] then
    count = count + 1
    registry[object] = count
    -- Garbage that waits for its finalizer takes two cycles to free, so they must not fall behind.
    if count % REGISTERED_PER_STEP == 0 and collectgarbage("isrunning") then
      collectgarbage("step", STEP_KIB)
    end
  end
  finalize()
  return object
end

function library.collectgarbage(...)
  local is_good, result = pcall(collectgarbage, ...)
  if not is_good then fail("'collectgarbage'", result) end
  finalize()
  return result
end

return library
