function OnTriggerEnter(self, hero)
  Player.SetSpawn(hero, self)
end
