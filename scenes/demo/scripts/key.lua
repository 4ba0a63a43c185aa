-- Properties: item, the key of the game state that it sets.

function Start(self)
  self.enabled = not State.Get(self.properties.item)
end

function interact(self)
  State.Set(self.properties.item, true)
  Events.Emit("notice", "got_" .. self.properties.item)
  Audio.Play("item")
  ParticleSystem.Emit("sparks", self.world_position, 24)
  self.enabled = false
end
