-- Properties: needs, a key of the game state without which it stays locked.

local LEAVE = 5
local watch

local function set_open(self, open)
  Collider.SetEnabled(self, not open)
  Interactable.SetEnabled(self, not open)
  for _, leaf in ipairs(self:GetChildren()) do TransformAnimator.Play(leaf, open and "open" or "shut") end
  Audio.PlayAt("door", self)
end

-- It shuts once the hero and the camera have gone, so that the room behind need not be drawn.
local function shut_if_left(self, hero)
  local here = self.world_position
  if Vector3.Distance(hero.world_position, here) < LEAVE then return end
  if Vector3.Distance(Camera.GetActive().world_position, here) < LEAVE / 2 then return end
  Time.Cancel(watch)
  set_open(self, false)
  Time.After(0.6, function() Portal.SetOpen(self, not Collider.IsEnabled(self)) end)
end

function interact(self, hero)
  local needs = self.properties.needs
  if needs and not State.Get(needs) then
    Audio.Play("locked")
    return Events.Emit("notice", "needs_" .. needs)
  end
  Portal.SetOpen(self, true)
  set_open(self, true)
  watch = Time.Every(0.5, function() shut_if_left(self, hero) end)
  print("opened " .. self.name)
end
