-- Properties: spawn, the spawn point that a saved game goes on from.

function interact(self)
  State.Set("scene", Scene.GetName())
  State.Set("spawn", self.properties.spawn)
  Audio.Play("chime")
  ParticleSystem.Burst(self, 24)
  Events.Emit("rest")
  Events.Emit("notice", "saving")
  Save.Write("lantern", State.GetAll(), function(ok) Events.Emit("notice", ok and "saved" or "not_saved") end)
end
