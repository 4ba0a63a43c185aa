function OnTriggerEnter()
  Scene.Load("crypt")
end
