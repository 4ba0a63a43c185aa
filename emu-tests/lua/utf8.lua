local text = "né€𝄞!"
print(utf8.len(text), utf8.len(text, 4), utf8.len(text, 3))
print(utf8.codepoint(text, 1, -1))
print(utf8.char(110, 0xe9, 0x20ac, 0x1d11e, 33) == text, utf8.char(), #utf8.char(0x3ffffff))
for position, code in utf8.codes(text) do print(position, code) end
for n = -6, 7 do print(n, utf8.offset(text, n)) end
print(utf8.offset(text, 0, 9), select(2, text:gsub(utf8.charpattern, "")))
for _, bad in ipairs {"\xc0\x80", "a\xe2\x82", "\xed\xa0\x80", "\x80", "\xff"} do
  print(utf8.len(bad, 1, -1, true), utf8.len(bad))
end
print(pcall(function() utf8.codepoint("\xff") end))
print(pcall(function() utf8.len("a", 5) end))
