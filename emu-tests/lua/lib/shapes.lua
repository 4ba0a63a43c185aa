local shapes = {calls = 0}

function shapes.area(width, height)
  shapes.calls = shapes.calls + 1
  return width * height
end

return shapes
