function open(self, player)
  self:FindChild("Lid"):Rotate(Vector3(-70, 0, 0))
  print("treasure")
end
