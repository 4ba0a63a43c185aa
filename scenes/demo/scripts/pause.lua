function Update()
  if Input.WasPressed("start") and UI.IsVisible("Status") then
    Time.SetPaused(true)
    UI.Show("Pause")
  end
end

function Resume()
  UI.Hide("Pause")
  Time.SetPaused(false)
end

function Quit()
  Scene.Load("title")
end
