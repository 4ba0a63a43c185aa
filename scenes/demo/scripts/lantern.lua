function interact(self, hero)
  Timeline.Play(self)
  Time.After(3, function() Animator.Play(hero:FindChild("Body"), "cheer") end)
end

function OnTimelineFinished()
  UI.Show("Ending")
  print("the end")
end
