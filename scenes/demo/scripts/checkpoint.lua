function OnTriggerEnter(self, other)
  if other:HasTag("hero") then Player.SetSpawn(other, self) end
end
