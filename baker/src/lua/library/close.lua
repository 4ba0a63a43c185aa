-- Variables declared `<close>`. Each coroutine has a list of those in scope. The compiler closes
-- them where code leaves their scope, and the functions that catch errors close the rest.

local create, resume, status = coroutine.create, coroutine.resume, coroutine.status
local plain_close = coroutine.close

local lists = setmetatable({}, {__mode = "k"})
local library = {}

local function own_list()
  local owner = coroutine.running() or true
  lists[owner] = lists[owner] or {}
  return lists[owner]
end

local function close_last(list, failure)
  local value = table.remove(list)
  local close = METAMETHOD(value, "__close")
  if not close then error("attempt to call a nil value (metamethod 'close')", 0) end
  close(value, failure)
end

-- Gives the mark for `leave`.
function library.enter(value, name)
  local list = own_list()
  local mark = #list
  if value then
    if not METAMETHOD(value, "__close") then
      error("variable '" .. name .. "' got a non-closable value", 2)
    end
    list[mark + 1] = value
  end
  return mark
end

function library.leave(mark, ...)
  local list = own_list()
  while #list > mark do close_last(list, nil) end
  return ...
end

-- Takes what a protected call gave. An error in closing replaces the one before it.
local function settle(list, mark, handler, is_good, ...)
  if #list == mark then return is_good, ... end
  local failure = ...
  local is_closed, problem = xpcall(close_last, handler, list, failure)
  if is_closed then return settle(list, mark, handler, is_good, ...) end
  return settle(list, mark, handler, false, problem)
end

local function unchanged(failure) return failure end

function library.pcall(...)
  local list = own_list()
  return settle(list, #list, unchanged, pcall(...))
end

function library.xpcall(body, handler, ...)
  local list = own_list()
  return settle(list, #list, handler, xpcall(body, handler, ...))
end

function library.close(thread)
  return settle(lists[thread] or {}, 0, unchanged, plain_close(thread))
end

local function results(thread, is_good, ...)
  if is_good then return ... end
  local failure = ...
  if status(thread) == "dead" and lists[thread] then
    failure = select(2, settle(lists[thread], 0, unchanged, false, failure))
  end
  error(failure, 2)
end

function library.wrap(body)
  local thread = create(body)
  return function(...) return results(thread, resume(thread, ...)) end
end

return library
