-- Small whole programs, which also make the collector work.
local composite, primes = {}, {}
for n = 2, 500 do
  if not composite[n] then
    primes[#primes + 1] = n
    for multiple = n * n, 500, n do composite[multiple] = true end
  end
end
print(#primes, primes[#primes])

local function queens(size, row, columns, rising, falling)
  if row > size then return 1 end
  local found = 0
  for column = 1, size do
    local a, b, c = 1 << column, 1 << (row + column), 1 << (row - column + size)
    if columns & a == 0 and rising & b == 0 and falling & c == 0 then
      found = found + queens(size, row + 1, columns | a, rising | b, falling | c)
    end
  end
  return found
end
print(queens(6, 1, 0, 0, 0))

local function encode(value)
  if type(value) ~= "table" then return type(value) == "string" and ("%q"):format(value) or tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = ("[%s]=%s"):format(encode(key), encode(item)) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end
print(encode {name = "hero", at = {1.5, -2}, bag = {{id = 3}, {id = 4, broken = false}}})

local function evaluate(text)
  local next_token = text:gmatch("%d*%.?%S%d*")
  local token, sum = next_token(), nil
  local function take() local taken = token token = next_token() return taken end
  local function atom()
    local taken = take()
    if taken == "(" then return sum(), take() elseif taken == "-" then return -atom() end
    return tonumber(taken)
  end
  local function product()
    local value = atom()
    while token == "*" or token == "/" do if take() == "*" then value = value * atom() else value = value / atom() end end
    return value
  end
  function sum()
    local value = product()
    while token == "+" or token == "-" do if take() == "+" then value = value + product() else value = value - product() end end
    return value
  end
  return sum()
end
print(evaluate("2 * ( 3 + 4 ) - 10 / 4"), evaluate("- ( 1.5 + 2 ) * 12"))

local maze = {"S..#....", ".#.#.##.", ".#...#..", ".####.#.", "......#E"}
local queue, distance, head = {{1, 1}}, {["1,1"] = 0}, 1
while queue[head] do
  local x, y = table.unpack(queue[head])
  head = head + 1
  for _, step in ipairs {{1, 0}, {-1, 0}, {0, 1}, {0, -1}} do
    local u, v = x + step[1], y + step[2]
    local key = u .. "," .. v
    if u > 0 and maze[v] and maze[v]:sub(u, u):find("[.E]") and not distance[key] then
      distance[key] = distance[x .. "," .. y] + 1
      table.insert(queue, {u, v})
    end
  end
end
print(distance["8,5"], #queue)

local function tree(depth) return depth > 0 and {tree(depth - 1), tree(depth - 1)} or {} end
local function size(node) return 1 + (node[1] and size(node[1]) + size(node[2]) or 0) end
local old, total, linked = tree(5), 0, nil
for round = 1, 12 do
  total, old[1 + round % 2] = total + size(tree(4)), tree(4)
  for i = 1, 20 do linked = {next = linked, label = "node " .. round * i} end
  if round % 5 == 0 then collectgarbage() end
end
local letters = 0
while linked do letters, linked = letters + #linked.label, linked.next end
print(total, size(old), letters)
