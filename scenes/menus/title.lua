function Start(self)
  UI.SetPosition("Logo", 0, -40)
  UI.Tween("Logo", "position", Vector3(0, 24, 0), 0.3, "ease_out")
end

function Focused(self, name)
  print("focus", name)
end

function NewGame(self)
  State.Set("health", 40)
  State.Set("coins", 12)
  Scene.Load("yard")
end
