-- Shows what other scripts have to say: Events.Emit("say", lines, portrait, on_done) in a box, and
-- Events.Emit("notice", key) for a moment.

local lines, line, on_done, timer

function NextLine()
  Audio.Play("blip")
  line = line + 1
  if lines[line] then
    UI.SetTextKey("Line", lines[line])
    return
  end
  UI.Hide("Dialogue")
  on_done()
end

function Awake()
  Events.On("say", function(keys, portrait, done)
    lines, line, on_done = keys, 0, done
    UI.SetVisible("Portrait", portrait)
    UI.SetPosition("Line", portrait and 48 or 24, 0)
    UI.Show("Dialogue")
    NextLine()
  end)
  Events.On("notice", function(key)
    if timer then Time.Cancel(timer) end
    UI.SetTextKey("Notice", key)
    UI.Show("Notice")
    timer = Time.After(2.5, function() UI.Hide("Notice") end)
    print(key)
  end)
end
