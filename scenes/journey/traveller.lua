local function say(text)
  UI.SetText("Message", text)
  print(text)
end

local function saved(ok, reason)
  if ok then Audio.Play("bell") end
  say(ok and "Saved" or "Not saved: " .. reason)
end

local function loaded(data, reason)
  if not data then return say("Not loaded: " .. reason) end
  State.SetAll(data)
  Scene.Load(data.scene)
end

function Start(self)
  say("In the " .. Scene.GetName() .. " with " .. State.Get("coins", 0))
end

function Update(self)
  if Input.WasPressed("cross") then
    State.Set("coins", State.Get("coins", 0) + 1)
    Audio.Play("coin")
  elseif Input.WasPressed("circle") then
    Scene.Load(self.properties.next)
  elseif Input.WasPressed("square") and not Save.IsBusy() then
    State.Set("scene", Scene.GetName())
    Save.Write(1, State.GetAll(), saved)
  elseif Input.WasPressed("triangle") and not Save.IsBusy() then
    Save.Read(1, loaded)
  end
end
