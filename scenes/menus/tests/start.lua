-- The first button of the title leads to the yard.

function Start()
  if Scene.GetName() == "yard" then Application.Quit() end
end
