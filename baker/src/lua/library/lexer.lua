-- Splits source into tokens for `load`. A token's kind is its own text for a keyword or a symbol.

local byte, char, concat = string.byte, string.char, table.concat
local find, gsub, match, sub = string.find, string.gsub, string.match, string.sub

local FIXED = {}
for word in string.gmatch(
  "and break do else elseif end false for function goto if in local nil not or repeat return \z
   then true until while == ~= <= >= << >> // :: ..", "%S+") do
  FIXED[word] = true
end

local ESCAPES = {
  a = "\a", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", v = "\v",
  ["\\"] = "\\", ['"'] = '"', ["'"] = "'", ["\n"] = "\n",
}

local source, chunk_name, start, position

local function fail(message)
  local _, line_ends = gsub(sub(source, 1, position - 1), "\n", "")
  local near = start > #source and "<eof>" or "'" .. sub(source, start, position - 1) .. "'"
  error(chunk_name .. ":" .. line_ends + 1 .. ": " .. message .. " near " .. near, 0)
end

local function unfinished(what)
  start, position = #source + 1, #source + 1
  fail("unfinished " .. what)
end

-- Passes over what the pattern matches here, and gives its first capture.
local function take(pattern)
  local _, last, capture = find(source, pattern, position)
  if last then position = last + 1 end
  return capture
end

local function long_string(what)
  local level = take("^%[(=*)%[\n?")
  if not level then return end
  local first, last = find(source, "]" .. level .. "]", position, true)
  if not first then unfinished("long " .. what) end
  local text = sub(source, position, first - 1)
  position = last + 1
  return text
end

local function escape()
  local letter = take("^(.)") or unfinished("string")
  if letter == "z" then return sub(take("^(%s*)"), 1, 0) end
  if letter == "x" then
    return char(tonumber(take("^(%x%x)") or fail("hexadecimal digit expected"), 16))
  end
  if letter == "u" then
    local digits = take("^{0*(%x+)}") or fail("hexadecimal digits in braces expected")
    local code = tonumber(digits, 16)
    if #digits > 8 or code < 0 then fail("UTF-8 value too large") end
    return require("utf8").char(code)
  end
  if ESCAPES[letter] then return ESCAPES[letter] end
  if not find(letter, "%d") then fail("invalid escape sequence") end
  local code = tonumber(letter .. take("^(%d?%d?)"))
  return code < 256 and char(code) or fail("decimal escape too large")
end

local function quoted_string(quote)
  local parts, plain = {}, "^([^\\\n" .. quote .. "]*)"
  while true do
    parts[#parts + 1] = take(plain)
    local stop = take("^(.)") or unfinished("string")
    if stop == quote then return concat(parts) end
    if stop == "\n" then
      position = position - 1
      fail("unfinished string")
    end
    parts[#parts + 1] = escape()
  end
end

local function numeral()
  local exponent = find(source, "^0[xX]", position) and "^([pP][+-])" or "^([eE][+-])"
  while take(exponent) or take("^([%w_.])") do end
  return tonumber(sub(source, start, position - 1)) or fail("malformed number")
end

-- Gives a token's kind, its value and its position.
local function next_token()
  start = find(source, "%S", position) or #source + 1
  position = start
  local first = byte(source, start)
  if not first then return "<eof>", nil, start end
  local lower = first | 32
  if lower >= 97 and lower <= 122 or first == 95 then
    local name = take("^([%w_]+)")
    return FIXED[name] and name or "<name>", name, start
  end
  if first >= 48 and first <= 57 or first == 46 and find(source, "^.%d", start) then
    return "<number>", numeral(), start
  end
  local text = first == 91 and long_string("string")
  if text then return "<string>", text, start end
  local symbol = sub(source, start, start + 1)
  if symbol == "--" then
    position = start + 2
    if not long_string("comment") then take("^[^\n]*") end
    return next_token()
  end
  if not FIXED[symbol] then
    symbol = char(first)
  elseif symbol == ".." then
    symbol = match(source, "^%.%.%.?", start)
  end
  position = start + #symbol
  if first == 34 or first == 39 then return "<string>", quoted_string(symbol), start end
  return symbol, nil, start
end

-- Goes to the start of a source, or lets go of the last one.
local function begin(text, name)
  if text and find(text, "\r", 1, true) then
    text = gsub(text, "([\r\n])([\r\n]?)", function(first, second)
      return first == second and "\n\n" or "\n"
    end)
  end
  source, chunk_name, start, position = text, name, 1, 1
end

local function is_assignment_next()
  local before, after = start, position
  local kind = next_token()
  start, position = before, after
  return kind == "="
end

return {
  begin = begin, next_token = next_token, fail = fail, is_assignment_next = is_assignment_next,
}
