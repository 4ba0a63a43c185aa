-- Serves options.canvas.json, in both scenes.

function OpenOptions(self)
  UI.Show("Options")
end

function CloseOptions(self)
  UI.Hide("Options")
end

-- The controls are bound to the game state, which has the new value already.
function OptionChanged(self, name, value)
  print(name, value)
end

function NextLanguage(self)
  local languages, current = UI.GetLanguages(), UI.GetLanguage()
  for index, language in ipairs(languages) do
    if language == current then
      UI.SetLanguage(languages[index % #languages + 1])
    end
  end
  print("language", UI.GetLanguage())
end
