function OnActivityChanged(self, activity)
  Renderer.SetTint(self:FindChild("Body"), activity == "chase" and "#ff4030" or "#ffffff")
  print(activity)
end

function OnCatch(self, player)
  Player.Respawn(player)
  Perception.Forget(self)
  print("caught")
end
