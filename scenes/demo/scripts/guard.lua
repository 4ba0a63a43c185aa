function OnActivityChanged(self, activity)
  Renderer.SetTint(self, activity == "chase" and "#ff9080" or "#fff")
  if activity == "chase" then
    Audio.PlayAt("alarm", self)
    print(self.name .. " gives chase")
  end
end

function OnCatch(self, hero)
  if Perception.CanSee(self, hero) then hero:Invoke("Hurt") end
  Perception.Forget(self)
end
