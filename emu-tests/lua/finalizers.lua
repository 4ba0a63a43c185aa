local finalized = {}
local watched = {__gc = function(object) finalized[#finalized + 1] = object.name end, __metatable = "hidden"}

local function report()
  collectgarbage()
  table.sort(finalized)
  print(table.concat(finalized, " "))
  finalized = {}
end

local kept = setmetatable({name = "kept"}, watched)
local function litter()
  for _, name in ipairs {"a", "b", "c"} do setmetatable({name = name}, watched) end
  setmetatable({}, {__gc = function() error "ignored" end})
  local late = {}
  setmetatable({name = "late"}, late)
  late.__gc = watched.__gc
end
litter()
report()
report()
print(kept.name)
kept = nil
report()

-- The newest goes first, and its finalizer finds it whole, among weak keys but not weak values.
local notes, cache = setmetatable({}, {__mode = "k"}), setmetatable({}, {__mode = "v"})
local seen, revived = {}, nil
local function chain()
  local inner = setmetatable({}, {__gc = function() seen[#seen + 1] = "inner" end})
  local outer = setmetatable({inner, part = {"whole"}}, {__gc = function(self)
    seen[#seen + 1], revived = notes[self][1] .. " " .. tostring(cache.outer), self
  end})
  notes[outer], cache.outer = {"noted"}, outer
end
chain()
collectgarbage()
collectgarbage()
print(table.concat(seen, ", "), revived.part[1])
revived = nil
collectgarbage()
print(#seen, next(notes))
