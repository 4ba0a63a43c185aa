local function hex(text) return (text:gsub(".", function(it) return ("%02x"):format(it:byte()) end)) end

for _, case in ipairs {
  {"<bBhH", -2, 254, -300, 60000}, {">i3I3i4", -70000, 0xabcdef, math.mininteger},
  {"<i8I16", -5, 0x7fffffff}, {"<ff", 0.1, -1e-40}, {">dn", 1e30, math.huge},
  {"zs1s2c5", "one", "two", "", "pad"}, {"<!4bi4bXi2hx", 1, 2, 3, 4},
} do
  local packed = string.pack(table.unpack(case))
  print(case[1], hex(packed), hex(table.concat({string.unpack(case[1], packed)}, " ")))
end
print(string.packsize("<!4bdi2c2"), ("<I2"):unpack("..\1\2", 3))
print(hex((">I2"):pack(258)))
print((pcall(string.pack, "b", 200)), (pcall(string.unpack, "i4", "abc")), (pcall(string.packsize, "s")))
