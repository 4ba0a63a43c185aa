local out = {}
local function put(value) out[#out + 1] = tostring(value) end
local function flush() print(table.concat(out, " ")) out = {} end

for i = 1, 3 do put(i) end
for i = 3, 1, -1 do put(i) end
for i = 1, 0 do put(i) end
for i = 1, 10, 4 do put(i) end
for i = 0, 1, 0.25 do put(i) end
for i = 1.0, 3 do put(i) end
for i = 1, 2.75 do put(i) end
for i = -1, -2.5, -1 do put(i) end
for i = 1073741821, 1073741823 do put(i) end
for i = 1, math.huge do if i > 2 then break end put(i) end
for i = 1, 3 do local j = i i = i * 10 put(i + j) end
flush()

local n = 0
while true do n = n + 1 if n % 2 == 0 then goto continue end if n > 7 then break end put(n) ::continue:: end
repeat local done = n < 7 n = n - 1 put(n) until done
for i = 1, 3 do for j = 1, 3 do if j > i then goto next_row end put(i * 10 + j) end ::next_row:: end
for i = 1, 9 do put(i) if i < 3 then goto skip end break; ::skip:: end
do
  local tries = 0
  ::again::
  tries = tries + 1
  if tries < 3 then goto again end
  put(tries)
end
flush()

local function grade(x)
  if x < 0 then return "negative" elseif x == 0 then return "zero" elseif x < 10 or x == 99 then return "small" else return "large" end
end
print(grade(-1), grade(0), grade(0.5), grade(99), grade(10))

local values = table.pack(nil, false, true, 0, "")
for i = 1, values.n do
  for j = 1, values.n do
    local a, b = values[i], values[j]
    put(a and b) put(a or b) put(not a) put(a == b) put(a and b or "else") put(not (a or b) and 1 or 2)
    if a and not b or b and not a then put("one") end
  end
  flush()
end

local function noisy(value) put(value) return value end
local _ = noisy(false) and noisy(1) or noisy(nil) or noisy(2) and noisy(3) or noisy(4)
flush()

local a, b, c = 1, 2
a, b, c = b, a, a + b
print(a, b, c)
local t, i = {10, 20}, 1
i, t[i] = i + 1, 30
t[1], t[2] = t[2], t[1]
print(i, t[1], t[2])
a, b = 1, 2, noisy("extra")
flush()
local x = 1
do local x = x + 1 do local x = x * 10 print(x) end print(x) end
local limit <const> = 3
print(x, limit * 2);;
do ; (print)("empty statements") ; ; end
;(function() ; print(#{1; 2;}) end)()
counter = 1
counter, other = counter + 1, counter
print(counter, other)
