function OnTriggerEnter(_, hero)
  ParticleSystem.Emit("steam", hero.world_position)
  hero:Invoke("Hurt")
end
