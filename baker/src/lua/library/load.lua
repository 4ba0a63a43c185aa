-- `load`, which is given `_G` before its own arguments.

local compile = require("compiler")

local LONGEST_SHOWN = 45

local function read_all(reader)
  local pieces = {}
  for piece in reader do
    if piece == "" then break end
    if type(piece) ~= "string" then error("reader function must return a string", 0) end
    pieces[#pieces + 1] = piece
  end
  return table.concat(pieces)
end

local function shown(name)
  local line = name:sub(1, LONGEST_SHOWN):match("[^\n]*")
  return name:match("^[=@](.*)") or '[string "' .. line .. (line == name and '"]' or '..."]')
end

return function(globals, chunk, name, mode, ...)
  local is_good, source = true, chunk
  if type(chunk) == "function" then
    is_good, source = pcall(read_all, chunk)
    name = name or "=(load)"
  elseif type(chunk) ~= "string" then
    error("bad argument #1 to 'load' (function expected, got " .. type(chunk) .. ")", 2)
  end
  if not is_good then return nil, source end
  if mode and not mode:find("t") then
    return nil, "attempt to load a text chunk (mode is '" .. mode .. "')"
  end
  local is_compiled, result = compile(source, shown(name or source))
  if not is_compiled then return nil, result end
  if select("#", ...) > 0 then globals = ... end
  return result(globals)
end
