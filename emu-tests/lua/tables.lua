local function keys(t)
  local list = {}
  for key, value in pairs(t) do list[#list + 1] = tostring(key) .. "=" .. tostring(value) end
  table.sort(list)
  return table.concat(list, " ")
end
print(keys {1, 2, x = 3, ["y z"] = 4, [10] = 5, [2.5] = 6, [true] = 7; 8})

local t = {}
t[1.0], t[2], t["1"], t[-1], t[0] = "a", "b", "c", "d", "e"
print(t[1], t[2.0], t["1"], t[3], #t, keys(t), next({}), next({7}))
for i = 20, 3, -1 do t[i] = i end
print(#t)
for i = #t, 6, -1 do t[i] = nil end
print(#t, keys(t))
for i, v in ipairs {1, 2, nil, 4} do print(i, v) end

local big, sum = {}, 0
for i = 1, 200 do big["key" .. i] = i big[i * 7] = -i end
for key, value in pairs(big) do if value % 2 == 0 then big[key] = nil else big[key] = value * 2 end end
local key, value = next(big)
while key do sum = sum + math.abs(value) key, value = next(big, key) end
print(sum, big.key1, big.key2, big[21])

local identity, f = {}, function() end
local map = {[identity] = 1, [f] = 2, [print] = 3, [false] = 4}
print(map[identity], map[{}], map[f], map[print], map[false], map[nil])

local list = {}
table.insert(list, "a") table.insert(list, 1, "b") table.insert(list, 3, "c") table.insert(list, 2, "d")
print(table.concat(list), table.remove(list), table.remove(list, 1), table.concat(list, ", "), table.remove({}), #list)
print(table.concat({1, 2.5, "x"}, "-"), table.concat({1, 2, 3, 4}, "", 2, 3), table.concat({}, "x"), table.concat({1}, "x", 2))
print(table.unpack({1, 2, 3}, 2)) print(table.unpack({1, 2}, 0, 3)) print(table.pack(nil, nil).n)
print(keys(table.move({1, 2, 3}, 1, 3, 2)), keys(table.move({1, 2, 3}, 2, 3, 1)), keys(table.move({1, 2}, 1, 2, 3, {})))

local numbers, seed = {}, 7
for i = 1, 60 do seed = seed * 73 % 1009 numbers[i] = seed % 50 + (i % 2) / 2 end
table.sort(numbers) print(table.concat(numbers, " "))
table.sort(numbers, function(a, b) return a > b end) print(numbers[1], numbers[60])
local words = {"pear", "Fig", "apple", "", "app"}
table.sort(words) print(table.concat(words, ","))

local long = {
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30,
  31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, table.unpack {53, 54},
}
print(#long, long[33], long[54], rawlen(long), rawequal(long, long), rawget(long, 2), rawset(long, 2, "x")[2])
local grid = {}
for y = 1, 3 do grid[y] = {} for x = 1, 3 do grid[y][x] = {value = x * y} end end
grid[2][3].value = grid[3][3].value + 1
print(grid[2][3].value)
