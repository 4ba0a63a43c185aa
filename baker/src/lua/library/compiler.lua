-- The compiler behind `load`. It favours its own size over the speed of its code.
--
-- Registers are handed out like a stack. An expression that starts at register `base` is described
-- by a kind and two details, until the statement that it is in says where its value goes.

local lexer = require("lexer")
local next_token, fail = lexer.next_token, lexer.fail

local TEMPORARY = 1 -- in `base`
local VARIABLE = 2 -- with its record
local FIELD = 3 -- with the registers of its table and key
local OPEN = 4 -- a call or `...`, the last instruction so far; with its register and if it is a call

-- What ASSEMBLE takes in place of a word's upper half.
local CONSTANT, ENTRY_OF, SHAPE_OF, NIL = -1, -2, -3, -4
local CALL_SLOTS, MOST_REGISTERS, MOST_CAPTURES, LIST_BATCH = 3, 250, 255, 24
local UNARY_PRIORITY = 12

local PRIORITIES = {
  ["or"] = 1, ["and"] = 2, ["<"] = 3, [">"] = 3, ["<="] = 3, [">="] = 3, ["~="] = 3, ["=="] = 3,
  ["|"] = 4, ["~"] = 5, ["&"] = 6, ["<<"] = 7, [">>"] = 7, [".."] = 9, ["+"] = 10, ["-"] = 10,
  ["*"] = 11, ["/"] = 11, ["//"] = 11, ["%"] = 11, ["^"] = 14,
}
local BINARY = {
  ["or"] = OP_JumpIf, ["and"] = OP_JumpUnless, ["<"] = OP_IfLess, [">"] = OP_IfLess,
  ["<="] = OP_IfAtMost, [">="] = OP_IfAtMost, ["~="] = OP_UnlessEqual, ["=="] = OP_IfEqual,
  ["|"] = OP_BitOr, ["~"] = OP_BitXor, ["&"] = OP_BitAnd, ["<<"] = OP_ShiftLeft,
  [">>"] = OP_ShiftRight, [".."] = OP_Concat, ["+"] = OP_Add, ["-"] = OP_Subtract,
  ["*"] = OP_Multiply, ["/"] = OP_Divide, ["//"] = OP_FloorDivide, ["%"] = OP_Modulo,
  ["^"] = OP_Power,
}
local UNARY = {["-"] = OP_Negate, ["~"] = OP_BitNot, ["not"] = OP_Not, ["#"] = OP_Length}
local ENDS_BLOCK = {["end"] = true, ["else"] = true, ["elseif"] = true, ["until"] = true,
  ["<eof>"] = true}

local token, token_value, token_position
-- The function being compiled, its code, and its first free register.
local current, code, free
-- The innermost visible variable and block. Each links to the one outside it.
local scope, block
-- What the code refers to in the heap.
local kept
-- The variables that need a cell, by where they are declared. Finding one makes the code stale.
local cells, is_stale

local expression, statements

-- Tokens

local function advance()
  local value = token_value
  token, token_value, token_position = next_token()
  return value
end

local function accept(kind)
  if token ~= kind then return false end
  advance()
  return true
end

local function expect(kind)
  if token ~= kind then fail((kind:find("^<%a") and kind or "'" .. kind .. "'") .. " expected") end
  return advance()
end

-- Code

local function word(low, high)
  local length = #code
  code[length + 1] = low
  code[length + 2] = high
  return length + 2
end

local function emit(op, a, b, c)
  return word(op + a * 256, (b or 0) + (c or 0) * 256)
end

-- Aims a jump at the end of the code, or at `to`.
local function land(jump, to)
  local distance = ((to or #code) - jump) * 2
  if distance < -32768 or distance > 32767 then fail("control structure too long") end
  code[jump] = distance & 0xffff
end

-- Takes all registers up to `limit`, and frees the rest.
local function reserve(limit)
  if limit > current.registers then
    if limit > MOST_REGISTERS then fail("function or expression needs too many registers") end
    current.registers = limit
  end
  free = limit
end

local function constant(register, value)
  reserve(register + 1)
  emit(OP_LoadConstant, register)
  if value == nil then
    word(0, NIL)
  else
    word(value, CONSTANT)
    if type(value) == "string" then
      kept[value] = true
    elseif math.type(value) then
      kept[#kept + 1] = value
    end
  end
  return register
end

-- Variables

local function new_variable(name)
  return {name = name, position = token_position, owner = current}
end

local function bind(variable, register)
  variable.register, variable.outer, scope = register, scope, variable
  variable.is_cell = cells[variable.position]
  if variable.is_cell then emit(OP_NewCell, register, register) end
end

local function named_variable()
  local variable = new_variable(token_value)
  expect("<name>")
  return variable
end

local function note(variable, use)
  variable[use] = true
  if variable.is_captured and variable.is_assigned and not cells[variable.position] then
    cells[variable.position], is_stale = true, true
  end
end

local function capture(variable)
  local captures = current.captures
  if not captures[variable] then
    if #captures == MOST_CAPTURES then fail("too many upvalues") end
    captures[variable] = #captures
    captures[#captures + 1] = variable
    note(variable, "is_captured")
  end
  return captures[variable]
end

local function find_variable(name)
  local variable = scope
  while variable and variable.name ~= name do variable = variable.outer end
  return variable
end

-- Values

local function set_results(base, count)
  reserve(base + count)
  code[#code] = code[#code] + (count + 1) * 256
end

local function to_next(base, kind, a, b)
  reserve(base + 1)
  if kind == OPEN then
    set_results(base, 1)
  elseif kind == FIELD then
    emit(OP_GetIndex, base, a, b)
  elseif kind == VARIABLE and a.owner == current then
    emit(a.is_cell and OP_GetCell or OP_Move, base, a.register)
  elseif kind == VARIABLE then
    emit(a.is_cell and OP_GetCapturedCell or OP_GetCapture, base, capture(a))
  end
  return base
end

local function to_any(base, kind, a, b)
  if kind == VARIABLE and a.owner == current and not a.is_cell then return a.register end
  return to_next(base, kind, a, b)
end

local function store(value, kind, a, b)
  if kind == FIELD then return emit(OP_SetIndex, value, a, b) end
  if a.is_const then fail("attempt to assign to const variable '" .. a.name .. "'") end
  note(a, "is_assigned")
  if a.owner ~= current then
    emit(OP_SetCapturedCell, value, capture(a))
  elseif a.is_cell then
    emit(OP_SetCell, value, a.register)
  else
    emit(OP_Move, a.register, value)
  end
end

local function field(base, name, kind, a, b)
  local table = to_any(base, kind, a, b)
  return FIELD, table, constant(free, name)
end

local function resolve(name)
  local variable = find_variable(name)
  if variable then return VARIABLE, variable end
  return field(free, name, VARIABLE, find_variable("_ENV"))
end

local function next_value()
  return to_next(free, expression(0))
end

local function any_value(limit)
  return to_any(free, expression(limit or 0))
end

-- Puts values in the next registers, and gives their count plus one. That is 0 if the last is open,
-- and then come its details.
local function list()
  local first = free
  while true do
    local base = free
    local kind, a, b = expression(0)
    if kind == OPEN and token ~= "," then return 0, a, b end
    to_next(base, kind, a, b)
    if not accept(",") then return free - first + 1 end
  end
end

local function adjusted_list(count, has_values)
  local limit = free + count
  if has_values then
    local known, base = list()
    if known == 0 then set_results(base, limit > base and limit - base or 0) end
  end
  while free < limit do constant(free, nil) end
  free = limit
end

-- Blocks and functions

local function enter_block()
  block = {outer = block, scope = scope, free = free, labels = {}, first_jump = #current.jumps + 1}
end

-- Lands the block's waiting jumps to a label, at which `active` registers are in use.
local function land_jumps(name, active)
  local jumps = current.jumps
  for index = #jumps, block.first_jump, -1 do
    local jump = jumps[index]
    if jump.name == name then
      if jump.free < active then fail("<goto " .. name .. "> jumps into the scope of a local") end
      land(table.remove(jumps, index).position)
    end
  end
end

local function leave_block(is_loop)
  if is_loop then land_jumps("break", 0) end
  for index = block.first_jump, #current.jumps do current.jumps[index].free = block.free end
  scope, free, block = block.scope, block.free, block.outer
end

local function find_label(name)
  local searched = block
  while searched and not searched.labels[name] do searched = searched.outer end
  return searched and searched.labels[name]
end

local function scoped_statements()
  enter_block()
  statements()
  leave_block()
end

local function enter_function()
  current = {
    outer = current, outer_code = code, outer_free = free, outer_block = block,
    registers = 0, captures = {}, jumps = {},
  }
  code, free, block = {}, 0, nil
  enter_block()
end

local function leave_function(parameters)
  local inner, jump = current, current.jumps[1]
  if jump then
    fail(jump.name == "break" and "break outside a loop"
      or "no visible label '" .. jump.name .. "' for goto")
  end
  emit(OP_ReturnNothing, 0, 1)
  leave_block()
  local prototype = ASSEMBLE(code, kept, parameters, inner.registers, inner.varargs)
  current, code, free, block = inner.outer, inner.outer_code, inner.outer_free, inner.outer_block
  return prototype, inner.captures
end

local function take_varargs()
  current.varargs = free
  reserve(free + 1)
end

local function closure(prototype, captures)
  emit(OP_Closure, free, #captures)
  reserve(free + 1)
  word(prototype, ENTRY_OF)
  word(prototype, SHAPE_OF)
  for _, variable in ipairs(captures) do
    word(variable.owner == current and variable.register * 2 or capture(variable) * 2 + 1, 0)
  end
  return TEMPORARY
end

local function add_local(variable)
  reserve(free + 1)
  bind(variable, free - 1)
end

local function function_body(is_method)
  enter_function()
  if is_method then add_local(new_variable("self")) end
  expect("(")
  local parameters = free
  if token ~= ")" then
    repeat
      if accept("...") then
        take_varargs()
        break
      end
      add_local(named_variable())
      parameters = free
    until not accept(",")
  end
  expect(")")
  statements()
  expect("end")
  return closure(leave_function(parameters))
end

-- Expressions

local function constructor()
  local table, stored = free, 0
  local function store_items(count)
    emit(OP_SetList, table, count)
    word(stored & 0xffff, stored >> 16)
    stored, free = stored + count - 1, table + 1
  end
  reserve(table + 1)
  emit(OP_NewTable, table)
  expect("{")
  while token ~= "}" do
    local base, key = free, nil
    if accept("[") then
      key = any_value()
      expect("]")
    elseif token == "<name>" and lexer.is_assignment_next() then
      key = constant(base, advance())
    end
    if key then expect("=") end
    local value = free
    local kind, a, b = expression(0)
    local is_separated = accept(",") or accept(";")
    if key then
      emit(OP_SetIndex, to_any(value, kind, a, b), table, key)
      free = base
    elseif kind == OPEN and token == "}" then
      store_items(0)
    elseif to_next(base, kind, a, b) - table == LIST_BATCH then
      store_items(free - table)
    end
    if not is_separated then break end
  end
  expect("}")
  if free > table + 1 then store_items(free - table) end
  return TEMPORARY
end

local function call(base)
  local is_open = false
  if token == "<string>" then
    constant(free, advance())
  elseif token == "{" then
    constructor()
  else
    if not accept("(") then fail("function arguments expected") end
    is_open = token ~= ")" and list() == 0
    expect(")")
  end
  emit(OP_Call, base, is_open and 0 or free - base - CALL_SLOTS + 1)
  return OPEN, base, true
end

local function suffixed()
  local base, kind, a, b = free, TEMPORARY, nil, nil
  if accept("(") then
    next_value()
    expect(")")
  else
    if token ~= "<name>" then fail("unexpected symbol") end
    kind, a, b = resolve(advance())
  end
  while true do
    if accept(".") then
      kind, a, b = field(base, expect("<name>"), kind, a, b)
    elseif accept("[") then
      kind, a = FIELD, to_any(base, kind, a, b)
      b = any_value()
      expect("]")
    elseif accept(":") then
      local object = base + CALL_SLOTS
      emit(OP_Move, object, to_any(base, kind, a, b))
      emit(OP_GetIndex, base, object, constant(object + 1, expect("<name>")))
      free = object + 1
      kind, a, b = call(base)
    elseif token == "(" or token == "{" or token == "<string>" then
      reserve(to_next(base, kind, a, b) + CALL_SLOTS)
      kind, a, b = call(base)
    else
      return kind, a, b
    end
  end
end

local function operand()
  local base, op = free, UNARY[token]
  if op then
    advance()
    emit(op, base, any_value(UNARY_PRIORITY))
    reserve(base + 1)
  elseif token == "<number>" or token == "<string>" then
    constant(base, advance())
  elseif token == "true" or token == "false" then
    constant(base, advance() == "true")
  elseif accept("nil") then
    constant(base, nil)
  elseif token == "..." then
    emit(OP_Varargs, base, current.varargs or fail("cannot use '...' outside a vararg function"))
    advance()
    return OPEN, base
  elseif token == "{" then
    return constructor()
  elseif accept("function") then
    return function_body()
  else
    return suffixed()
  end
  return TEMPORARY
end

local function binary(base, priority, kind, a, b)
  local symbol, op = token, BINARY[token]
  advance()
  if op == OP_JumpIf or op == OP_JumpUnless then
    local jump = emit(op, to_next(base, kind, a, b))
    free = base
    to_next(base, expression(priority))
    land(jump)
  elseif op == OP_Concat then
    to_next(to_next(base, kind, a, b) + 1, expression(priority - 1))
    emit(op, base, base, 2)
  else
    local left = to_any(base, kind, a, b)
    local right = any_value(op == OP_Power and priority - 1 or priority)
    if priority ~= PRIORITIES["=="] then
      emit(op, base, left, right)
    else
      if symbol == ">" or symbol == ">=" then left, right = right, left end
      local holds = emit(op, left)
      word(right * 4, 0)
      local done = emit(OP_Jump, constant(base, false))
      land(holds)
      constant(base, true)
      land(done)
    end
  end
  reserve(base + 1)
  return TEMPORARY
end

function expression(limit)
  local base = free
  local kind, a, b = operand()
  while (PRIORITIES[token] or 0) > limit do kind = binary(base, PRIORITIES[token], kind, a, b) end
  return kind, a, b
end

-- Statements

-- Gives the jump that is taken if it is false.
local function condition()
  local base = free
  local jump = emit(OP_JumpUnless, any_value())
  free = base
  return jump
end

local function go_to(name)
  local position, label = emit(OP_Jump, 0), find_label(name)
  if label then return land(position, label) end
  current.jumps[#current.jumps + 1] = {name = name, position = position, free = free}
end

-- The targets before this one are assigned after it, by the calls that it returns to.
local function assignment(count, kind, a, b)
  if kind ~= FIELD and kind ~= VARIABLE then fail("syntax error") end
  if count == 1 and accept("=") then
    local value = free
    adjusted_list(1, true)
    return store(value, kind, a, b)
  end
  if kind == FIELD then
    -- Its table or key may be a local that the statement changes.
    emit(OP_Move, free, a)
    emit(OP_Move, free + 1, b)
    a, b = free, free + 1
    reserve(free + 2)
  end
  if accept(",") then
    assignment(count + 1, suffixed())
  else
    expect("=")
    adjusted_list(count, true)
  end
  free = free - 1
  store(free, kind, a, b)
end

local function loop_body(variables, first)
  enter_block()
  expect("do")
  for index, variable in ipairs(variables) do bind(variable, first + index - 1) end
  reserve(first + #variables)
  statements()
  leave_block()
  expect("end")
end

local STATEMENTS = {}

STATEMENTS[";"] = function() end

STATEMENTS["do"] = function()
  scoped_statements()
  expect("end")
end

STATEMENTS["if"] = function()
  local exits = {}
  repeat
    local skip = condition()
    expect("then")
    scoped_statements()
    if token ~= "end" then exits[#exits + 1] = emit(OP_Jump, 0) end
    land(skip)
  until not accept("elseif")
  if accept("else") then scoped_statements() end
  expect("end")
  for _, exit in ipairs(exits) do land(exit) end
end

STATEMENTS["while"] = function()
  enter_block()
  local top = #code
  local exit = condition()
  loop_body({}, free)
  land(emit(OP_Jump, 0), top)
  land(exit)
  leave_block(true)
end

STATEMENTS["repeat"] = function()
  enter_block()
  local top = #code
  statements()
  expect("until")
  land(condition(), top)
  leave_block(true)
end

STATEMENTS["for"] = function()
  enter_block()
  local base, variables = free, {named_variable()}
  if accept("=") then
    next_value()
    expect(",")
    next_value()
    if accept(",") then next_value() else constant(free, 1) end
    local prepare = emit(OP_ForPrepare, base)
    emit(OP_Move, free, base)
    loop_body(variables, free)
    land(emit(OP_ForLoop, base), prepare)
    land(prepare)
  else
    while accept(",") do variables[#variables + 1] = named_variable() end
    expect("in")
    adjusted_list(3, true)
    local first, prepare = constant(free, 0) + 1, emit(OP_Jump, 0)
    -- The iterator is called where the variables are.
    reserve(first + CALL_SLOTS + 2)
    loop_body(variables, first)
    land(prepare)
    emit(OP_ForCall, base, 0, #variables + 1)
    land(emit(OP_ForNext, base), prepare)
  end
  leave_block(true)
end

STATEMENTS["function"] = function()
  local base, is_method = free, false
  local kind, a, b = resolve(expect("<name>"))
  while not is_method and (token == "." or token == ":") do
    is_method = token == ":"
    advance()
    kind, a, b = field(base, expect("<name>"), kind, a, b)
  end
  function_body(is_method)
  store(free - 1, kind, a, b)
  free = base
end

STATEMENTS["local"] = function()
  local base, variables = free, {}
  if accept("function") then
    local variable = named_variable()
    bind(variable, constant(base, nil))
    -- Without a cell, the function captures itself from the register that it is made in.
    if not variable.is_cell then free = base end
    function_body()
    if variable.is_cell then emit(OP_SetCell, base + 1, base) end
    free = base + 1
    return
  end
  repeat
    local variable = named_variable()
    variables[#variables + 1] = variable
    if accept("<") then
      local attribute = expect("<name>")
      variable.is_const = attribute == "const" or fail("unknown attribute '" .. attribute .. "'")
      expect(">")
    end
  until not accept(",")
  adjusted_list(#variables, accept("="))
  for index, variable in ipairs(variables) do bind(variable, base + index - 1) end
end

STATEMENTS["::"] = function()
  local name = expect("<name>")
  expect("::")
  if find_label(name) then fail("label '" .. name .. "' already defined") end
  block.labels[name] = #code
  while token == ";" or token == "::" do
    local rest = STATEMENTS[token]
    advance()
    rest()
  end
  -- A label at a block's end is outside the scope of the block's locals.
  land_jumps(name, ENDS_BLOCK[token] and token ~= "until" and 0 or free)
end

STATEMENTS["goto"] = function() go_to(expect("<name>")) end

STATEMENTS["break"] = function() go_to("break") end

local function return_values()
  local base, count, open, is_call = free, 1, nil, nil
  if not ENDS_BLOCK[token] and token ~= ";" then count, open, is_call = list() end
  if is_call and open == base then code[#code - 1] = OP_TailCall + base * 256 end
  emit(count == 2 and OP_ReturnOne or OP_Return, base, count)
  free = base
  accept(";")
end

function statements()
  while not ENDS_BLOCK[token] do
    if accept("return") then return return_values() end
    local statement, base = STATEMENTS[token], free
    if statement then
      advance()
      statement()
    else
      local kind, a, b = suffixed()
      if token == "=" or token == "," then
        assignment(1, kind, a, b)
      elseif kind == OPEN then
        set_results(base, 0)
      else
        fail("syntax error")
      end
      free = base
    end
  end
end

-- Gives a function that takes `_ENV` and gives the chunk.
local function compile(source, name)
  cells = {}
  local maker
  repeat
    lexer.begin(source, name)
    kept, is_stale, token_position = {}, false, 0
    enter_function()
    add_local(new_variable("_ENV"))
    enter_function()
    take_varargs()
    advance()
    statements()
    if token ~= "<eof>" then fail("'<eof>' expected") end
    closure(leave_function(0))
    emit(OP_ReturnOne, 1, 2)
    maker = leave_function(1)
  until not is_stale
  return maker
end

return function(source, name)
  local is_compiled, result = pcall(compile, source, name)
  lexer.begin()
  current, code, scope, block, kept, cells, token_value = nil
  return is_compiled, result
end
