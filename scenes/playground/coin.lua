function OnTriggerEnter(self, other)
  print("coin")
  self:Destroy()
end
