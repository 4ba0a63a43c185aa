-- Properties: lines (keys of the string tables), portrait, and grants (a key of the game state).

function interact(self)
  local properties = self.properties
  Events.Emit("say", properties.lines, properties.portrait or false, function()
    if properties.grants then State.Set(properties.grants, true) end
    print("heard " .. self.name)
  end)
end
