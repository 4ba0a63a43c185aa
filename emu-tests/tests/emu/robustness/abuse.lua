-- Calls each of CALLS, a function and its parameters' types, with what fits them and what does not.

local V, huge = Vector3, math.huge
local numbers = {0, 1, -1, 2, 0.5, 3, 15, 100, 0.0001, 32767.9, -32768.0, huge, -huge, math.maxinteger, math.mininteger}
local vectors = {V(), V(1, 2, 3), V(0, -1, 0), V(0.0001, 0, 0), V(32767, 32767, 32767), V(-32768, 0, -32768), V(1999, 1, 0)}
local strings = {"", "a/b/", "%s%99d%", "[#ff{n:9.9}\255", ("long "):rep(200), "idle", "walk", "beep", "ball", "key",
  "n", "cross", "move", "Hud", "Box", "Text", "Image", "Bar", "Button", "Toggle", "Slider", "other", "hall", "fr",
  "sparks", "Start", "Hero", "Push", "#f80", "position", "opacity", "value", "color", "reveal", "linear", "fixed",
  "first_person", "third_person_orbit", "third_person_tank", "interact"}
local cycle = {}
cycle[1] = cycle
local tables = {{}, {1, 2, 99}, cycle, {layers = {0}, triggers = true, ignore = 4}, {a = {b = V()}}}
local functions = {function() end, function() return true, 1 end}
local objects = {}
local kinds = {numbers, vectors, strings, tables, functions, objects, {true, false}, {coroutine.create(print)}}
local fitting = {
  number = numbers, integer = numbers, Vector3 = vectors, GameObject = objects, boolean = kinds[7], table = tables, Filter = tables,
  ["function"] = functions, fun = functions, thread = kinds[8],
}

local function any(list)
  return list[math.random(#list)]
end

local function argument(type_name)
  local dice = math.random(12)
  if dice > 1 then return any(dice == 2 and any(kinds) or fitting[type_name] or strings) end
end

local function set(object, key, value)
  object[key] = value
end

local function abuse()
  for _, call in ipairs(CALLS) do
    print("calling " .. call[1])
    for round = 1, ROUNDS do
      local arguments = {}
      for index = 3, #call do arguments[index - 2] = argument(call[index]) end
      pcall(call[2], table.unpack(arguments, 1, #call - 2))
      if round % 16 == 0 then Wait(nil, true) end
    end
  end
  for _ = 1, 4 * ROUNDS do
    pcall(set, any(objects), any({"position", "rotation", "scale", "world_position", "enabled"}), argument("Vector3"))
    Wait(nil, true)
  end
  print("survived")
end

function Start(self)
  math.randomseed(SEED)
  for name in OBJECTS:gmatch("%a+") do objects[#objects + 1] = GameObject.Find(name) end
  local has_pool, ball = pcall(GameObject.Spawn, "ball")
  if has_pool then
    objects[#objects + 1] = ball
    ball:Destroy()
  end
  -- The order decides which extremes meet.
  for index = #CALLS, 2, -1 do
    local other = math.random(index)
    CALLS[index], CALLS[other] = CALLS[other], CALLS[index]
  end
  CALLS[#CALLS + 1] = {"Destroy", GameObject.Destroy, "GameObject"}
  StartCoroutine(abuse)
end
