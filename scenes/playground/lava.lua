function OnTriggerEnter(self, other)
  if other == Player.Find() then
    print("burnt")
    Player.Respawn(other)
  end
end
