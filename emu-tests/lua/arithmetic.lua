-- Values pass through `id`, so that the VM works them out and not the compiler.
local function id(...) return ... end
print(1 / 2 == 0.5, id(1) / id(2), id(6) / 3, 7 // 2, id(-7) // 2, id(7) // -2, id(7.5) // 2)
print(7 % 3, id(-7) % 3, id(7) % -3, id(-7) % -3, id(5.5) % 2, id(-5.5) % 2, id(5) % 2.5)
print(2 ^ 10, id(2) ^ -2, id(9) ^ 0.5, id(-2) ^ 3, id(0) ^ 0, -2 ^ 2, 2 ^ 3 ^ 2)
print(id(3) + 0.25, id(3) - 3.0, id(1.5) * 4, id(1.5) * id(1.5), -id(2.5), -id(0), - -id(3))
print(id(1000000) * 1000, id(1073741823) - 1, id(-1073741823) - 1, id(999999999) // 7, id(999999999) % 1000)
print(id(31999.5) + 0.25, id(-31999.5) - 0.25, id(100000) / 8, id(250) * 127.5)
print(1 == 1.0, id(1) == id(1.0), id(1) < 1.5, id(2.5) <= 2.5, id(100000) > 0.5, id(-100000) < -0.5, id(3) ~= 3.0)
print(id(1) / 0, id(-1) / 0, math.huge > 1073741823, -math.huge < -1073741823, id(1) // 0.0, 1 / math.huge)
print(0xff, 0XA, 1e2, 2.5e-1, 0x.8, 0x1p4, .5, 3., 1E+1)
print(id("10") + 1, id("0x10") * 2, id("1.5") * 2, id(" 3 ") - 1, -id("2"), id(10) .. 20, id(1.5) .. "|")
print(id(5) & 3, id(5) | 3, id(5) ~ 3, ~id(5), id(1) << 29, id(1024) >> 3, id(1) << -1, id(8) >> -1, id(2.0) | 1)
print(id(-1) & 0xffff, id(-8) | 3, id(-8) ~ -1, id(1) << 64, id(5) >> 64, 1 | 2 ~ 3 & 4 << 1)
print(1 + 2 * 3 - 4 / 8, (1 + 2) * 3, 2 * 3 % 4, 1 .. 2 .. 3, not 1 == 2, 1 < 2 == true)
print(math.type(1), math.type(1.0), math.type("1"), math.type(id(4) / 2), math.type(id(4) // 2), math.type(id(4) // 2.0))
print(tonumber("12"), tonumber("12.0"), tonumber("  -0x1F "), tonumber("1e1"), tonumber(""), tonumber("1 2"), tonumber("e"))
print(tonumber("777", 8), tonumber("zz", 36), tonumber("-ff", 16), tonumber("2", 2), tonumber(5), tonumber("1e"), tonumber({}))
print(tostring(-0.75), tostring(100), tostring(1e3), 0.1, 0.3, 12.34, -7.001, 3.1416)
for _, a in ipairs {-7, -1, 0, 3, 64, 200, -2.5, 0.25, 6.0} do
  local row = {}
  for _, b in ipairs {-4, 1, 2, -0.5, 8.0} do
    row[#row + 1] = table.concat({a + b, a - b, a * b, a // b, a % b, tostring(a < b), tostring(a >= b)}, " ")
  end
  print(table.concat(row, "; "), a + 1, a - 100, a * 3, a * 100 + 0.5, 5 - a, a // 4, a % 5, a > 2, 2 > a, a == 6)
end
