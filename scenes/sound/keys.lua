local organ

function Update(self)
  if Input.WasPressed("cross") then Audio.Play("coin", 1, 0.9 + math.random() / 5) end
  if Input.WasPressed("circle") then Audio.Play("bell") end
  if Input.WasPressed("square") then organ = Audio.Play("organ") end
  if Input.WasReleased("square") then Audio.Stop(organ) end
  if Input.WasPressed("triangle") then
    if Music.IsPlaying() then Music.Pause() else Music.Resume() end
    print("music", Music.IsPlaying())
  end
end
