-- The duel in a window, alone or in a relay's room. The rules are all in the scene: this gives input and draws.

local folder = love.filesystem.getSource()
package.path = folder .. "/../?.lua;" .. package.path -- a game of your own has molen.lua beside its main.lua

local molen = require("molen")
local drawPicture = require("picture")
local parseArguments = require("arguments")
local Ring = require("ring")
local Sticks = require("sticks")

local flags, game, ring
local sticks = {} -- by player; none while a fixture plays
local progress = {}
local failure -- what stopped the game
local view = {}

local function quit(code, message)
  io.stderr:write(message, "\n")
  love.event.quit(code)
end

local function open()
  local scene = flags.scene or folder .. "/../../../samples/duel"
  local options = { events = { "fighter-hit", "round-won" } }
  local players = 0
  if flags.room then
    players = flags.versus and 2 or 1
    options.relay, options.room = flags.relay or "ws://127.0.0.1:7777", flags.room
    options.token, options.size, options["end"] = flags.token or os.getenv("MOLEN_TOKEN"), flags.players, flags.ticks
  elseif not scene:match("%.replay%.json$") then
    players = 2
  end
  options.players = players > 0 and players or nil
  game = molen.open(scene, options)
  ring = Ring.new(game)
  for player = 1, players do
    sticks[player] = Sticks.new(game, player)
  end
end

function love.load(args)
  local problem
  flags, problem = parseArguments(args)
  if not flags then return quit(2, problem) end
  local opened, err = pcall(open)
  if not opened then quit(1, tostring(err)) end
end

local function firstGamepad()
  for _, joystick in ipairs(love.joystick.getJoysticks()) do
    if joystick:isGamepad() then return joystick end
  end
end

local function giveCommands()
  local pad = love.window.hasFocus() and firstGamepad() or nil
  sticks[flags.versus and 2 or 1]:followGamepad(progress.tick, pad)
  if sticks[2] and not flags.versus then
    sticks[2]:followComputer(progress.tick, ring.bySeat[game:seat(2)], ring.bySeat[game:seat(1)])
  end
end

local function play(dt)
  if sticks[1] and progress.playing and not progress.finished then giveCommands() end
  progress = game:advance(dt)
end

-- Returns a mood, a line for the footer, and perhaps a notice for the middle of the picture.
local function describeConnection()
  if failure then return "bad", "Stopped", failure end
  if not flags.room then
    if sticks[1] then return "idle", "Offline" end
    return "idle", ("Replay · tick %d of %d"):format(progress.tick, progress.endTick)
  end
  local room = "Room " .. flags.room
  if progress.finished then return "idle", room .. " · finished", "The match is over" end
  if not progress.ready then return "waiting", room .. " · connecting", "Connecting to the relay…" end
  if not progress.connected then return "bad", room .. " · reconnecting", "The connection is lost. Trying again…" end
  if not progress.playing then return "waiting", room .. " · connected", "Waiting for the other players…" end
  if progress.disputed then return "bad", room .. " · out of sync", "The players' games have come apart" end
  return "good", ("%s · round trip %.0f ms · rollbacks %d"):format(room, 1000 * progress.roundTrip, progress.rollbacks)
end

local function writeScreenshot(image)
  local file, err = io.open(flags.screenshot, "wb")
  if not file then return quit(1, err) end
  file:write(image:encode("png"):getString())
  file:close()
  love.event.quit()
end

local exiting = false

local function exitAtTheEnd()
  if failure then
    exiting = true
    quit(1, failure)
  elseif progress.finished then
    exiting = true
    print("hash: " .. game:hash())
    if flags.screenshot then love.graphics.captureScreenshot(writeScreenshot) else love.event.quit() end
  end
end

function love.update(dt)
  if not failure then
    local played, err = pcall(play, dt)
    if not played then failure = tostring(err) end
  end
  ring:update(dt)
  io.stderr:write(game:takeLog())
  view.mood, view.status, view.notice = describeConnection()
  view.help = sticks[1] and "Walk: WASD or the left stick    Fire: the arrows or the right stick" or ""
  view.again = flags.room and "" or "Press Enter to play again"
  if flags.exit and not exiting then exitAtTheEnd() end
end

function love.draw() drawPicture(ring, view) end

local function key(scancode, down)
  if sticks[1] then game:key(molen.keyCode(scancode), down) end
end

local function playAgain()
  if flags.room or not (ring.hud and ring.hud.ending) then return end
  game:close()
  progress, failure = {}, nil
  open()
end

function love.gamepadpressed(_, button)
  if button == "start" then playAgain() end
end

function love.keypressed(_, scancode)
  if scancode == "return" then playAgain() end
  if scancode == "escape" then love.event.quit() end
  key(scancode, true)
end

function love.keyreleased(_, scancode) key(scancode, false) end

function love.focus(focused)
  if ring and not focused then game:releaseAll() end
end

function love.quit() molen.closeAll() end
