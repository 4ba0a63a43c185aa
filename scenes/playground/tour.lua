local following = {
  first_person = "third_person",
  third_person = "camera_zones",
  camera_zones = "interaction",
  interaction = "bodies",
  bodies = "first_person",
}

function Update(self)
  if Input.WasPressed("select") then
    Scene.Load(following[Scene.GetName()])
  end
end
