-- The gems in level.glb name this file in their custom property "script".

function OnTriggerEnter(self, other)
  print("Found a gem")
  ParticleSystem.Emit("sparks", self.position)
  GameObject.Destroy(self)
end
