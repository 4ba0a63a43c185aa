local LINES, PRICE = 2, 5
local line

function interact(self)
  line = 0
  UI.Show("Dialogue")
  NextLine(self)
end

function LineTyped(self)
  UI.Show("More")
  print("typed", line)
end

-- A press while the line is being typed only finishes it.
function NextLine(self)
  line = line + 1
  UI.Hide("More")
  if line <= LINES then
    UI.SetTextKey("Line", "line" .. line)
    return
  end
  UI.Hide("Dialogue")
  State.Set("health", 100)
  State.Set("coins", math.max(State.Get("coins", 0) - PRICE, 0))
  print("healed")
end
