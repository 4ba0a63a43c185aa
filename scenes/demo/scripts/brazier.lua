-- Properties: order, from 1 to 3. One that is lit out of turn puts them all out.

local BRAZIERS = 3
local burning = 0

local function set_lit(self, lit)
  self:FindChild("Flame").enabled = lit
  Interactable.SetEnabled(self, not lit)
end

function Start(self)
  set_lit(self, State.Get("three_flames", false))
  Events.On("flames", function(count)
    burning = count
    set_lit(self, self.properties.order <= count)
  end)
end

function interact(self)
  local is_next = self.properties.order == burning + 1
  Events.Emit("flames", is_next and burning + 1 or 0)
  Audio.Play(is_next and "ignite" or "locked")
  ParticleSystem.Emit(is_next and "sparks" or "steam", self.world_position + Vector3(0, 1.1, 0))
  if not is_next then
    Events.Emit("notice", "wrong_flame")
  elseif burning == BRAZIERS then
    State.Set("three_flames", true)
    Audio.Play("chime")
    Events.Emit("notice", "got_three_flames")
  end
end
