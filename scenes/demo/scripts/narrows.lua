-- The tunnel is too narrow for the camera, so it is seen through the hero's eyes.

local function look(hero, first_person)
  CameraRig.SetMode(hero, first_person and "first_person" or "third_person_follow", 0.4)
  CameraRig.SetHeadBob(hero, first_person and 0.04 or 0)
  Player.SetScheme(hero, first_person and "first_person" or "third_person_camera_relative")
  hero:FindChild("Body").enabled = not first_person
  print(first_person and "first person" or "third person")
end

function OnTriggerEnter(_, hero)
  look(hero, true)
end

function OnTriggerExit(_, hero)
  look(hero, false)
end
