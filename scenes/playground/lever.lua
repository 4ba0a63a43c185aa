function interact(self, player)
  local gate = self.properties.gate
  gate.enabled = not gate.enabled
  self:Rotate(Vector3(gate.enabled and -60 or 60, 0, 0))
  print(gate.enabled and "closed" or "opened")
end
