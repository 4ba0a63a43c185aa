-- Goes up and down. Whatever stands on it rides along.
local base, time = nil, 0

function Start(self)
  base = self.position
end

function FixedUpdate(self, dt)
  time = time + dt
  self.position = base + Vector3(0, 1 - math.cos(time), 0)
end
