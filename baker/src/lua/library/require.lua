-- Makes a file's `require` function, from a loader for each module that the bake has found for it.

return function(loaders)
  return function(name)
    if type(name) ~= "string" then
      error("bad argument #1 to 'require' (string expected, got " .. type(name) .. ")", 2)
    end
    local dotted = name:gsub("/", ".")
    local loader = loaders[dotted] or loaders[dotted:gsub("%.init$", "")]
    if not loader then
      error("module '" .. name .. "' not found: no string in this file leads the bake to it", 2)
    end
    return loader()
  end
end
