-- Guards cost time even where they cannot be seen, so they wait until the hero is near.

local guards

local function set_awake(awake)
  for _, guard in ipairs(guards) do guard.enabled = awake end
end

function Awake()
  guards = GameObject.FindAllWithTag("guard")
end

function OnTriggerEnter()
  set_awake(true)
end

function OnTriggerExit()
  set_awake(false)
end
