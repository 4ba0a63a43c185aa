local function setPaused(paused)
  Time.SetPaused(paused)
  UI.SetVisible("Pause", paused)
  print(paused and "paused" or "resumed")
end

-- Scripts see no input while a modal canvas shows, so the canvas's shortcut ends the pause.
function Update(self)
  if Input.WasPressed("start") then setPaused(true) end
end

function Resume(self)
  setPaused(false)
end

function Quit(self)
  Scene.Load("title")
end
