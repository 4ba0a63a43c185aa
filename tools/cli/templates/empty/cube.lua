-- Left and right turn the cube.

function Update(self, dt)
  if Input.IsHeld("left") then Transform.Rotate(self, Vector3(0, -90 * dt, 0)) end
  if Input.IsHeld("right") then Transform.Rotate(self, Vector3(0, 90 * dt, 0)) end
  if Input.WasPressed("cross") then print("The cube is at " .. math.floor(self.rotation.y + 0.5) .. " degrees") end
end
