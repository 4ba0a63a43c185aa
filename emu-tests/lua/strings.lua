print("a\tb\\\"\'\65\x42\u{43}\u{20AC}\z
       d", #"\0\r\n\a\b\f\v", 'one\
two', [[
raw\n]], [==[a]]b]==]) --[[ a comment ]] --[=[ another ]=]
local s = "Hello, World"
print(#s, s:len(), s:upper(), s:lower(), s:reverse(), s:rep(2, "-"), s:rep(0), s:rep(-1), string.len(123))
print(s:sub(1, 5), s:sub(-5), s:sub(0), s:sub(5, 2), s:sub(-100, 2), s:sub(8, 100), s:sub(13), s:sub(-3, -2))
print(s:byte(), s:byte(-1), s:byte(1, 3)) print(s:byte(20)) print(string.char(72, 105), string.char())
print("a" < "b", "a" < "B", "" < "a", "ab" <= "a", "a\0b" > "a\0a", "He" .. "llo" == s:sub(1, 5), "10" == 10)

print(s:find("World")) print(s:find("o", 6)) print(s:find("o", -4)) print(s:find("xyz")) print(s:find("", 20)) print(s:find(""))
print(("a.b"):find(".", 1, true)) print(s:find("(l+)(o)")) print(s:find("^World")) print(s:find("d$"))
for _, pattern in ipairs {
  "%a+", "%u%l*", "%d+%.?%d*", "%s+()", "%p", "%w+$", "%x%x", "%c", "%g+", "[%d.]+", "[^%s]+", "[a-f]+", "[]x]", "[%]-]",
  "%A+", "%D%S%W", "(%w+)=(%w+)", "((%a)(%a))", "%b()", "%f[%a]%a%a%f[%A]", "(%a)%1", "k.-e", "k.*e", "x?k", "^$", "()", "%(",
} do
  print(pattern, ("Look: key=value (a (b) c) 3.14 is [x]\tend"):match(pattern))
end
for key, value in ("a=1, b=2, c=3"):gmatch("(%w+)=(%w+)") do print(key, value) end
for word in ("one two"):gmatch("%a*") do print(word) end
for word in ("one two"):gmatch("%a+", 3) do print(word) end
print(s:gsub("o", "0")) print(s:gsub("l", "%0%0", 2)) print(s:gsub("(%w+), (%w+)", "%2 %% %1")) print(("abc"):gsub("", "-"))
print(("$a $b $c"):gsub("%$(%w)", {a = 1, b = false})) print(s:gsub("%w+", string.upper)) print(s:gsub("^.", "J"))
print(("1 2 3"):gsub("%d", function(d) if d ~= "2" then return d * 2 end end)) print(("abc"):gsub("()b", "%1"))
print(("  trim  "):match("^%s*(.-)%s*$") .. "|", ("x"):gsub(".", function(c) return (c:gsub(".", "%0%0")) end))

local format = string.format
print(format("%d|%5d|%-5d|%05d|%+d|% d|%.3d|%i|%d", 1, 42, 42, -42, 7, 7, 7, -3, 2.0))
print(format("%x|%X|%#x|%o|%#o|%04x|%c|%%", 255, 255, 255, 8, 8, 10, 65))
print(format("%f|%.2f|%8.3f|%-8.1f|%08.2f|%+.0f|%.0f|%.1f|%.2f", 1.5, 2.125, -0.0625, 3, -1.5, 2.5, 3.5, 99.96875, 1000000))
print(format("%g|%g|%g|%g|%.3g|%e|%.2E|%#g", 0.5, 100, 1000000, 1234.5, 1234.5, 1234.5, 0.03125, 1.5))
print(format("%s|%10s|%-10s|%.2s|%s|%s|%s", "a", "right", "left", "cut", nil, true, 1.5))
print(format("%q|%q|%q", 'say "hi"\n\0001\\', 42, false))

local pieces = ""
for i = 1, 300 do pieces = pieces .. i % 10 end
print(#pieces, pieces:sub(-12), select(2, pieces:gsub("0", "")), #pieces:rep(10))
print(("a\0b"):gsub("%z", "0"), ("a\0b"):gsub("[%Z]", "."))

local thing = {}
print(tostring(thing) == ("table: %p"):format(thing), ("%p|%8p|%-8p|"):format(1.5, nil, true))
print(("\u{7f}\u{80}\u{7ff}\u{800}\u{d800}\u{ffff}\u{10000}\u{200000}\u{7fffffff}"):byte(1, -1))
