-- The `utf8` table.

local byte = string.byte

-- The least code that needs each count of continuation bytes.
local LEAST = {0x80, 0x800, 0x10000, 0x200000, 0x4000000}
local INVALID = "invalid UTF-8 code"

local function check(holds, number, name, problem)
  if not holds then
    error("bad argument #" .. number .. " to '" .. name .. "' (" .. problem .. ")", 3)
  end
end

local function absolute(text, position)
  if position >= 0 then return position end
  return -position > #text and 0 or #text + position + 1
end

local function continues(text, position)
  return position > 0 and (byte(text, position) or 0) & 0xc0 == 0x80
end

-- Gives the code at a position and the position after it, or nil.
local function decode(text, position, is_lax)
  local lead, code, count = byte(text, position), 0, 0
  if lead < 0x80 then return lead, position + 1 end
  while lead << count & 0x40 ~= 0 do
    count = count + 1
    if count > #LEAST or not continues(text, position + count) then return end
    code = code << 6 | byte(text, position + count) & 0x3f
  end
  code = code | (lead & 0x3f >> count) << 6 * count
  if count == 0 or code < LEAST[count] then return end
  if not is_lax and (code > 0x10ffff or code >= 0xd800 and code <= 0xdfff) then return end
  return code, position + count + 1
end

local function encode(code)
  if code < 0x80 then return string.char(code) end
  local rest, lead_mask = "", 0x3f
  repeat
    rest = string.char(0x80 | code & 0x3f) .. rest
    code, lead_mask = code >> 6, lead_mask >> 1
  until code <= lead_mask
  return string.char(~lead_mask << 1 & 0xff | code) .. rest
end

local function stepper(is_lax)
  return function(text, previous)
    if previous < 0 then return end
    local position = previous + 1
    while continues(text, position) do position = position + 1 end
    if position > #text then return end
    local code, after = decode(text, position, is_lax)
    if not code or continues(text, after) then error(INVALID, 2) end
    return position, code
  end
end

local strict_step, lax_step = stepper(false), stepper(true)
local utf8 = {charpattern = "[\0-\x7F\xC2-\xFD][\x80-\xBF]*"}

function utf8.char(...)
  local characters = {...}
  for index = 1, select("#", ...) do
    local code = math.tointeger(characters[index])
    check(code and code >= 0, index, "char", "value out of range")
    characters[index] = encode(code)
  end
  return table.concat(characters)
end

function utf8.codes(text, is_lax)
  check(not continues(text, 1), 1, "codes", INVALID)
  return is_lax and lax_step or strict_step, text, 0
end

function utf8.codepoint(text, first, last, is_lax)
  first = absolute(text, first or 1)
  last = absolute(text, last or first)
  check(first >= 1, 2, "codepoint", "out of bounds")
  check(last <= #text, 3, "codepoint", "out of bounds")
  local codes = {}
  while first <= last do
    codes[#codes + 1], first = decode(text, first, is_lax)
    if not first then error(INVALID, 2) end
  end
  return table.unpack(codes)
end

function utf8.len(text, first, last, is_lax)
  first, last = absolute(text, first or 1), absolute(text, last or -1)
  check(first >= 1 and first <= #text + 1, 2, "len", "initial position out of bounds")
  check(last <= #text, 3, "len", "final position out of bounds")
  local count = 0
  while first <= last do
    local _, after = decode(text, first, is_lax)
    if not after then return nil, first end
    count, first = count + 1, after
  end
  return count
end

function utf8.offset(text, count, position)
  position = absolute(text, position or (count >= 0 and 1 or #text + 1))
  check(position >= 1 and position <= #text + 1, 3, "offset", "position out of bounds")
  if count == 0 then
    while position > 1 and continues(text, position) do position = position - 1 end
    return position
  end
  if continues(text, position) then error("initial position is a continuation byte", 2) end
  local step = count < 0 and -1 or 1
  for _ = 1, count < 0 and -count or count - 1 do
    if position == (count < 0 and 1 or #text + 1) then return nil end
    repeat position = position + step until position == 1 or not continues(text, position)
  end
  return position
end

return utf8
