-- `debug.traceback`. A handler runs after the stack has unwound, so it has no frames to add.

return {
  traceback = function(message, after_coroutine)
    if type(message) == "thread" then message = after_coroutine end
    if message == nil then return "stack traceback:" end
    if type(message) ~= "string" then return message end
    return message .. "\nstack traceback:"
  end,
}
