function OnTriggerEnter(_, other)
  if other:HasTag("hero") then Scene.Load("crypt") end
end
