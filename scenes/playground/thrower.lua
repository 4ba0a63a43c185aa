-- R1 throws a ball, which lasts five seconds.
function Update(self)
  if not Input.WasPressed("r1") then return end
  local eye = Camera.GetActive()
  local ball = GameObject.Spawn("ball", eye.world_position + eye.forward * 0.7)
  if ball then
    RigidBody.SetVelocity(ball, eye.forward * 12)
    Time.After(5, function() ball:Destroy() end)
  end
end
