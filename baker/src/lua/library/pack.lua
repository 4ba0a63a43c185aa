-- `string.pack`, `string.packsize` and `string.unpack`, for a little-endian machine of 32 bits.

local byte, char = string.byte, string.char

local SIZES = {b = 1, h = 2, i = 4, l = 4, j = 4, T = 4, f = 4, n = 4, d = 8, s = 4, x = 1}
local INTEGER_BYTES, LARGEST_SIZE, NATIVE_ALIGNMENT = 4, 16, 8

local function fail(message)
  error(message, 0)
end

-- Iterates over a format. Given the offset so far, it gives an item's letter, its size and the
-- padding before it, and whether it is big-endian.
local function reader(format)
  local position, is_big, most_aligned = 1, false, 1

  local function size(default, is_bounded)
    local digits = format:match("^%d%d?%d?%d?%d?%d?%d?%d?%d?", position)
    if not digits then return default end
    position = position + #digits
    local number = tonumber(digits)
    if is_bounded and (number < 1 or number > LARGEST_SIZE) then
      fail("integral size (" .. digits .. ") out of limits [1,16]")
    end
    return number
  end

  local function option()
    local letter = format:sub(position, position)
    position = position + 1
    if letter:find("[iIs]") then return letter, size(INTEGER_BYTES, true) end
    if letter == "c" then return letter, size() or fail("missing size for format option 'c'") end
    if letter:find("[BHLJ]") then return letter, SIZES[letter:lower()] end
    if letter == "!" then
      most_aligned = size(NATIVE_ALIGNMENT, true)
    elseif letter:find("[<>=]") then
      is_big = letter == ">"
    elseif not SIZES[letter] and not letter:find("^[ zX]?$") then
      fail("invalid format option '" .. letter .. "'")
    end
    return letter, SIZES[letter] or 0
  end

  return function(offset)
    if position > #format then return end
    local letter, bytes = option()
    local alignment = letter == "c" and 1 or bytes
    if letter == "X" then
      local like
      like, alignment = option()
      if like == "c" or alignment == 0 then fail("invalid next option for option 'X'") end
    end
    alignment = math.max(math.min(alignment, most_aligned), 1)
    if alignment & alignment - 1 ~= 0 then fail("format asks for alignment not power of 2") end
    return letter, bytes, -offset % alignment, is_big
  end
end

local function ordered(bytes, is_big)
  return is_big and bytes:reverse() or bytes
end

local function write_integer(number, size, is_signed)
  local bytes = {}
  for index = 1, size do
    local is_extension = index > INTEGER_BYTES and is_signed and number < 0
    bytes[index] = is_extension and 0xff or number >> 8 * (index - 1) & 0xff
  end
  return char(table.unpack(bytes))
end

local function read_integer(bytes, is_signed)
  local number = 0
  for index = math.min(#bytes, INTEGER_BYTES), 1, -1 do number = number << 8 | byte(bytes, index) end
  if is_signed and #bytes < INTEGER_BYTES then
    local sign = 1 << 8 * #bytes - 1
    number = (number ~ sign) - sign
  end
  if write_integer(number, #bytes, is_signed) ~= bytes then
    fail(#bytes .. "-byte integer does not fit into Lua Integer")
  end
  return number
end

-- The bits of the fraction in the upper word, and the exponent's bias.
local function float_layout(size)
  if size == 4 then return 23, 127 end
  return 20, 1023
end

local function write_float(number, size)
  local bits, bias = float_layout(size)
  local sign = (number < 0 or number == 0 and 1 / number < 0) and 1 << 31 or 0
  local fraction, exponent = math.frexp(math.abs(number))
  if number ~= number or math.abs(number) == math.huge then
    fraction, exponent = number ~= number and 0.75 or 0.5, bias + 2
  elseif number == 0 or exponent + bias < 2 then
    fraction, exponent = math.ldexp(math.abs(number), bias - 2), 2 - bias
  end
  -- The leading bit is added to the exponent.
  local significand, spare = math.tointeger(math.ldexp(fraction, 24)), 23 - bits
  local upper = sign | (exponent + bias - 2 << bits) + (significand >> spare)
  return write_integer(significand << 32 - spare, size - 4) .. write_integer(upper, 4)
end

local function read_float(bytes)
  local bits, bias = float_layout(#bytes)
  local upper, lower = read_integer(bytes:sub(-4)), read_integer(bytes:sub(1, -5))
  local exponent, fraction = upper << 1 >> bits + 1, upper & (1 << bits) - 1
  local number = fraction | lower == 0 and math.huge or 0 / 0
  if exponent <= 2 * bias then
    -- Thirty bits, of which the last tells whether any were lost, round as all of them would.
    local spare = 29 - bits
    local significand = (exponent == 0 and fraction or fraction | 1 << bits) << spare
    significand = significand | lower >> 32 - spare | (lower << spare ~= 0 and 1 or 0)
    number = math.ldexp(significand, math.max(exponent, 1) - bias - 29)
  end
  return upper < 0 and -number or number
end

local function write(letter, size, is_big, value)
  if letter:find("[fdn]") then
    return ordered(write_float((tonumber(value) or fail("number expected")) * 1.0, size), is_big)
  end
  if letter:find("[csz]") then
    if type(value) ~= "string" and type(value) ~= "number" then fail("string expected") end
    value = tostring(value)
    if letter == "z" then
      return value:find("\0", 1, true) and fail("string contains zeros") or value .. "\0"
    elseif letter == "c" then
      return #value > size and fail("string longer than given size")
        or value .. ("\0"):rep(size - #value)
    end
    if #value >> 8 * size ~= 0 then fail("string length does not fit in given size") end
    return ordered(write_integer(#value, size), is_big) .. value
  end
  local number = math.tointeger(tonumber(value) or fail("number expected"))
    or fail("number has no integer representation")
  local is_signed = letter:find("%l")
  if (is_signed and number + (1 << 8 * size - 1) or number) >> 8 * size ~= 0 then
    fail(is_signed and "integer overflow" or "unsigned overflow")
  end
  return ordered(write_integer(number, size, is_signed), is_big)
end

local HAS_NO_VALUE = "[ <>=!xX]"
local library = {}

function library.pack(format, ...)
  local next_item, values, count, result = reader(format), {...}, 0, ""
  while true do
    local letter, size, padding, is_big = next_item(#result)
    if not letter then return result end
    result = result .. ("\0"):rep(padding + (letter == "x" and 1 or 0))
    if not letter:find(HAS_NO_VALUE) then
      count = count + 1
      result = result .. write(letter, size, is_big, values[count])
    end
  end
end

function library.packsize(format)
  local next_item, total = reader(format), 0
  while true do
    local letter, size, padding = next_item(total)
    if not letter then return total end
    if letter:find("[sz]") then fail("variable-length format") end
    total = total + padding + size
    if total < 0 then fail("format result too large") end
  end
end

function library.unpack(format, data, position)
  position = position or 1
  local offset = math.max(position < 0 and #data + position or position - 1, 0)
  if offset > #data then fail("initial position out of string") end
  local function take(count)
    if count < 0 or count > #data - offset then fail("data string too short") end
    offset = offset + count
    return data:sub(offset - count + 1, offset)
  end
  local next_item, values = reader(format), {}
  while true do
    local letter, size, padding, is_big = next_item(offset)
    if not letter then break end
    take(padding)
    local value = ordered(take(size), is_big and letter ~= "c")
    if letter == "z" then
      local stop = data:find("\0", offset + 1, true) or fail("unfinished string for format 'z'")
      value = take(stop - offset):sub(1, -2)
    elseif letter == "s" then
      value = take(read_integer(value))
    elseif letter:find("[fdn]") then
      value = read_float(value)
    elseif letter ~= "c" then
      value = read_integer(value, letter:find("%l"))
    end
    if not letter:find(HAS_NO_VALUE) then values[#values + 1] = value end
  end
  values[#values + 1] = offset + 1
  return table.unpack(values)
end

return library
