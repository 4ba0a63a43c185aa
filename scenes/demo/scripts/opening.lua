function Start(self)
  if not State.Get("has_begun") then
    State.Set("has_begun", true)
    Timeline.Play(self)
  end
end

function OnTimelineFinished()
  print("the opening has ended")
end
