function OnTriggerEnter(_, other)
  if not other:HasTag("hero") then return end
  ParticleSystem.Emit("steam", other.world_position)
  other:Invoke("Hurt")
end
