local saved

function Start()
  Save.Read("lantern", function(data)
    saved = data
    UI.SetEnabled("Continue", data ~= nil)
  end)
end

-- A new game keeps only the options.
function NewGame()
  local kept = {}
  for _, key in ipairs({"language", "music", "effects", "vibration"}) do kept[key] = State.Get(key) end
  State.SetAll(kept)
  Audio.Play("chime")
  Scene.Load("keep")
end

function Continue()
  State.SetAll(saved)
  Audio.Play("chime")
  print("continued in " .. saved.scene)
  Scene.Load(saved.scene, saved.spawn)
end
