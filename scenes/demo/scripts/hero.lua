local HEARTS = 3
local hearts

local function set_hearts(count)
  hearts = count
  for heart = 1, HEARTS do State.Set("heart" .. heart, heart <= count) end
end

function Start()
  set_hearts(HEARTS)
  Events.On("rest", function() set_hearts(HEARTS) end)
  print("entered " .. Scene.GetName())
end

function Step()
  Audio.Play("step", 1, 0.9 + math.random() / 5)
end

-- With no hearts left, the scene starts again. What has been found is kept.
function Hurt(self)
  if not Player.IsInputEnabled(self) then return end
  set_hearts(hearts - 1)
  print("hurt")
  Audio.Play("hurt")
  if State.Get("vibration") then Input.Vibrate(0.8, 0.3) end
  if hearts == 0 then return Scene.Reload() end
  Player.SetInputEnabled(self, false)
  Screen.FadeOut(0.4, "#400000")
  Time.After(0.5, function()
    Player.Respawn(self)
    Player.SetInputEnabled(self, true)
    Screen.FadeIn(0.4)
  end)
end
