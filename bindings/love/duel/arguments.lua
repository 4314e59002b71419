-- The command line.

local USAGE = [[
usage: love duel [SCENE] [flags]

SCENE is the duel's folder or bundle, or a fixture to watch. It defaults to the repository's samples/duel.

  --versus           two play here, with the keys and a gamepad; otherwise, offline, you play the computer
  --room NAME        join a relay's room
  --relay URL        default ws://127.0.0.1:7777
  --token SECRET     the relay's token, or a ticket; default $MOLEN_TOKEN
  --players N        the seats of a room that is new; default 2
  --ticks N          end the match at this tick
  --exit             at the end of a match or a fixture, print the hash and exit
  --screenshot FILE  with --exit, also write the last picture, as a PNG]]

local KINDS = {
  versus = "switch", exit = "switch", players = "number", ticks = "number",
  room = "text", relay = "text", token = "text", screenshot = "text",
}

---@param args string[]
---@return table? flags by name, and the scene
---@return string? problem
return function(args)
  local flags, i = {}, 1
  local function problem(text) return nil, text .. "\n\n" .. USAGE end
  while args[i] do
    local name = args[i]:match("^%-%-(.*)")
    if KINDS[name] == "switch" then
      flags[name] = true
    elseif KINDS[name] then
      i = i + 1
      flags[name] = args[i]
      if KINDS[name] == "number" then flags[name] = tonumber(args[i] or "") end
      if not flags[name] then return problem(("--%s needs a %s"):format(name, KINDS[name])) end
    elseif name or flags.scene then
      return problem("unexpected argument " .. args[i])
    else
      flags.scene = args[i]
    end
    i = i + 1
  end
  for _, name in ipairs({ "relay", "token", "players", "ticks" }) do
    if flags[name] and not flags.room then return problem(("--%s needs --room"):format(name)) end
  end
  if flags.screenshot and not flags.exit then return problem("--screenshot needs --exit") end
  return flags
end
