function ApplyOptions()
  Music.SetVolume(State.Get("music", 7) / 10)
  Audio.SetEffectsVolume(State.Get("effects", 10) / 10)
end

function Start()
  ApplyOptions()
end

function Blip()
  Audio.Play("blip")
end

function OpenOptions()
  State.Set("in_options", true)
  UI.Show("Options")
end

function CloseOptions()
  State.Set("in_options", nil)
  UI.Hide("Options")
end

function NextLanguage()
  UI.SetLanguage(UI.GetLanguage() == "en" and "fr" or "en")
  print("language " .. UI.GetLanguage())
end
