function OnTimelineFinished(self, skipped)
  print(skipped and "skipped" or "played")
end
