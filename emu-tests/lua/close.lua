local function resource(name, fails)
  return setmetatable({}, {__close = function(_, failure)
    print("closed", name, failure)
    if fails then error(name .. " failed", 0) end
  end})
end

do
  local a <close>, plain = resource("a"), 1
  local nothing <close> = nil
  local b <close> = resource("b")
  print("inside", plain)
end

local function give(...)
  local held <close> = resource("held")
  if ... then return select("#", ...), ... end
  return print("before closing")
end
print(give(1, nil))
give()

for turn = 1, 4 do
  if turn == 1 then goto continue end
  local each <close> = resource("turn " .. turn)
  for _ = 1, 2 do break end
  if turn == 2 then goto continue end
  if turn == 4 then break end
  print("end of", turn)
  ::continue::
end

do
  local rounds, outer <close> = 0, resource("outer")
  ::again::
  local inner <close> = resource("round " .. rounds)
  rounds = rounds + 1
  if rounds < 2 then goto again end
  repeat
    local last <close> = resource("repeat")
  until print("testing") or last
end

print(pcall(function()
  local first <close> = resource("first")
  local second <close> = resource("second", true)
  error("body failed", 0)
end))
print(xpcall(function()
  local first <close> = resource("first")
  local second <close> = resource("second", true)
end, string.upper))
print(pcall(function() local wrong <close> = {} end))

local waiting = coroutine.create(function()
  local kept <close> = resource("kept")
  coroutine.yield()
end)
coroutine.resume(waiting)
print(pcall(print, "another coroutine's are left alone"))
print(coroutine.close(waiting))
print(pcall(coroutine.wrap(function()
  local wrapped <close> = resource("wrapped")
  error(7)
end)))

local function lines(name)
  return function(_, last) if last < 3 then return last + 1 end end, nil, 0, resource(name)
end
for number in lines("whole") do print(number) end
for number in lines("broken") do if number == 2 then break end end
for outer in lines("outer loop") do
  for inner in lines("inner loop") do
    if outer == 1 then goto next_outer end
    if inner == 2 then goto done end
  end
  ::next_outer::
end
::done::
print((function() for number in lines("returned") do return number end end)())
print(pcall(function() for _ in next, {1}, nil, resource("failing") do error("stop", 0) end end))
