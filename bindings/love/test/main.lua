-- Tests molen.lua, and what of the duel needs no window. Run "love bindings/love/test" in the repository's root.

package.path = "bindings/love/?.lua;bindings/love/duel/?.lua;" .. package.path

local molen = require("molen")
local parseArguments = require("arguments")
local Ring = require("ring")
local Sticks = require("sticks")

local SCENE = "bindings/testdata/scene.json"

local function joined(list)
  local parts = {}
  for i = 1, table.maxn(list) do
    parts[i] = tostring(list[i])
  end
  return table.concat(parts, " ")
end

local function equal(found, expected)
  if type(found) == "table" then found = joined(found) end
  if found ~= expected then error(("found %s; expected %s"):format(tostring(found), tostring(expected)), 2) end
end

local function fails(status, words, ...)
  local worked, err = pcall(...)
  if worked or err.status ~= status or not tostring(err):find(words, 1, true) then
    error(("found %s; expected %s with %q"):format(tostring(err), status, words), 2)
  end
end

local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

local function after(game, command, payload)
  game:command(command, payload)
  game:step(2)
  return game:readFrame()
end

local tests = {}

function tests.aFrameHoldsPosesFieldsAndText()
  local game = molen.openMemory(read(SCENE), 100) -- with a size, as from love.filesystem.read
  local on = game:addField("dial.on")
  local frame = game:readFrame()
  local box, p = game:find("box"), frame.poses[1]
  equal({ frame.count, #frame.appeared, frame.entities[1] == box, game:find("nobody") == nil }, "2 2 true true")
  equal({ p.x, p.y, p.z, p.qx, p.qw, p.sx, p.sy, p.sz, p.placed, p.predicted }, "1 2 3 0.5 0.5 4 5 6 true false")
  equal({ frame.poses[2].placed, on[1], on[2] ~= on[2] }, "false 1 true")
  equal({ game:id(box), game:text(box, "dial.text"), game:json(box, "transform.pos") }, "box grüß 😀 [1,2,3]")
end

function tests.aFrameHoldsJoints()
  local game = molen.open("bindings/testdata/figure.json")
  game:addJoints()
  game:readFrame()
  local ann = game:find("ann")
  local joints = game:joints(ann)
  equal({ #joints, game:jointName(ann, 2), math.abs(joints[2].y - 1) < 0.02, joints[1].qw }, "22 hips true 1")
  equal({ game:joints(game:find("rules"), joints) == joints, #joints }, "true 0")
end

function tests.aFrameHoldsTheHud()
  local game = molen.open(SCENE)
  equal(game:readFrame().hud, nil)
  game:addHud()
  local hud = game:readFrame().hud
  local part = hud.parts[1]
  equal({ hud.goal, hud.controls[1].does, part.text, game:id(part.entity) }, "Turn the dial. Turn grüß 😀 box")
  game:step()
  equal({ game:readFrame().hud == hud, hud.ending == nil }, "true true")
  hud = after(game, "push", { value = 1 }).hud
  equal({ hud.parts[1].fill, hud.ending.result, hud.ending.text }, "0.5 win player wins")
end

function tests.listsGrowAndShrink()
  local game, ids = molen.open(SCENE), {}
  local x = game:addField("transform.pos[0]")
  for i = 1, 500 do
    ids[i] = "n" .. i
  end
  game:readFrame()
  local frame = after(game, "spawn", ids)
  local last = frame.entities[502]
  equal({ #frame.appeared, game:id(last), frame.poses[502].x, x[502] }, "500 n500 7 7")
  frame = after(game, "destroy", '"n500"')
  equal({ #frame.entities, #frame.poses, #x, #frame.appeared, frame.gone[1] == last }, "501 501 501 0 true")
  local long = ("é"):rep(9000)
  equal(game:text(after(game, "say", '"' .. long .. '"').entities[1], "dial.text"), long)
end

function tests.tablesBecomeJSON()
  local game = molen.open(SCENE)
  local box = after(game, "say", { b = { 0.1, -2, true }, a = 'q"\\\n%1', c = {} }).entities[1]
  equal(game:json(box, "dial.text"), [[{"a":"q\"\\\n%1","b":[0.1,-2,true],"c":{}}]])
  fails("bad-argument", "nan", game.command, game, "say", { 0 / 0 })
  fails("bad-argument", "the key x", game.command, game, "say", { 1, x = 2 })
  fails("bad-argument", "nil", game.command, game, "say", { 1, nil, 3 })
end

function tests.anEmptyTableCanBeAList()
  local game = molen.open(SCENE, { with = {}, events = {} })
  local box = after(game, "say", { none = molen.list({}), one = molen.list({ 1 }) }).entities[1]
  equal(game:json(box, "dial.text"), '{"none":[],"one":[1]}')
  molen.openMemory(read(SCENE), { events = {} }):close()
end

function tests.controlsReachTheInputBlock()
  local game = molen.open(SCENE)
  local dial = game:addField("dial.value")
  local function turned(input, ...)
    input(game, ...)
    game:step(2)
    game:readFrame()
    return dial[1]
  end
  equal(turned(game.key, molen.keyCode("d"), true), 1)
  equal(turned(game.key, "KeyD", false), 0)
  equal(turned(game.key, molen.keyCode("volumeup"), true), 0)
  equal(turned(game.axis, 2, 0.5, 1, "Pad", 1), 0.5)
  equal(turned(game.button, 3, 1), 1)
  equal(turned(game.releaseAll), 0)
  game:point("left", {
    width = 200, height = 100, pressed = { 150, 25 }, released = { 150, 25 },
    position = { 100, 50, 30 }, target = { 100, 0, 30 }, up = { 0, 0, -1 }, view_height = 20,
  })
  game:step(3)
  local pose = game:readFrame().poses[1]
  equal({ pose.x, pose.z }, "110 25")
end

function tests.advanceKeepsToItsBudget()
  local game = molen.open(SCENE)
  local p = game:advance(0.25)
  equal({ p.tick, p.confirmed, p.endTick, p.tickRate, p.ready, p.playing, p.finished }, "2 2 0 10 true true false")
  equal(game:readFrame().fraction, 0.5)
  equal(game:advance(100, 3).tick, 5)
end

function tests.eventsAndTheLogAreReportedOnce()
  local game = molen.open(SCENE, { events = { "said" } })
  local e = after(game, "say", '"hello"').events[1]
  equal({ e.tick, e.type, e.payload }, '1 said {"entity":"box"}')
  equal({ game:id(e.entity), e.status, e.first }, "box confirmed true")
  assert(game:takeLog():find("said it"))
  equal({ #game:readFrame().events, #game:takeLog() }, "0 0")
end

function tests.failuresCarryTheStatusAndTheMessage()
  fails("failed", "nowhere.json", molen.open, "nowhere.json")
  fails("bad-argument", "zero byte", molen.open, SCENE .. "\0.bak")
  local game = molen.open(SCENE)
  local save, hash = game:save(), game:hash()
  fails("rejected", "dance", game.command, game, "dance")
  fails("bad-handle", "entity", game.id, game, game:find("nobody"))
  fails("bad-argument", "no player 2; this machine has 1, numbered from 1", game.key, game, "KeyD", true, 2)
  fails("bad-argument", "no player 0", game.seat, game, 0)
  fails("faulted", "on purpose", after, game, "fail")
  game:load(save)
  equal(game:hash(), hash)
  game:close()
  game:close()
  fails("bad-handle", "game", game.step, game)
end

function tests.theCollectorFinishesTheRecordingOfADroppedGame()
  local path = os.tmpname()
  local function recordAndDrop()
    local game = molen.open(SCENE)
    game:record(path)
    game:step(5)
    return game:hash()
  end
  local hash = recordAndDrop()
  collectgarbage()
  local recording = read(path)
  os.remove(path)
  assert(recording:find(hash, 1, true), "the recording does not end with the hash")
end

function tests.theRingShowsTheRecordedWin()
  local game = molen.open("samples/duel/win.replay.json", { events = true })
  local ring, winner, flashed = Ring.new(game), nil, false
  while not game:advance(1 / 60).finished do
    ring:update(1 / 60)
    winner = ring.winner or winner
    flashed = flashed or (ring.bySeat.p1 ~= nil and ring.bySeat.p1.flash > 0)
  end
  local p1, p2 = ring.bySeat.p1, ring.bySeat.p2
  equal({ #ring.things, p1.rounds, p1.hp, p2.away, winner.seat, flashed }, "5 1 2 true p1 true")
end

function tests.aGamepadWalksAndFires()
  local game = molen.open("samples/duel", { players = 2, events = { "shot-fired" } })
  local sticks, axes = Sticks.new(game, 2), { leftx = 0.1, lefty = -0.52, rightx = -1, righty = 0 }
  local pad = { getGamepadAxis = function(_, name) return axes[name] end }
  for tick = 0, 19 do
    sticks:followGamepad(tick, pad)
    game:step()
  end
  equal(#game:readFrame().events, 3)
  equal(game:json(game:find("fighter:p2"), "motion"), '{"x":0,"z":-3}')
  sticks:followGamepad(20, nil)
  game:step(2)
  equal(game:json(game:find("fighter:p2"), "motion"), '{"x":0,"z":0}')
end

function tests.theComputerBeatsAPlayerWhoStandsStill()
  local game = molen.open("samples/duel", { players = 2 })
  local ring, sticks = Ring.new(game), Sticks.new(game, 2)
  for tick = 0, 1800 do
    sticks:followComputer(tick, ring.bySeat.p2, ring.bySeat.p1)
    game:step()
    ring:update(1 / 30)
  end
  assert(ring.bySeat.p2.rounds > 0, "it has won no round in a minute")
end

function tests.badArgumentsAreNamed()
  local flags = parseArguments({ "game", "--room", "a", "--ticks", "9", "--exit" })
  equal({ flags.scene, flags.room, flags.ticks, flags.exit }, "game a 9 true")
  for problem, args in pairs({
    ["--ticks needs a number"] = { "--ticks", "many" },
    ["--room needs a text"] = { "--room" },
    ["--relay needs --room"] = { "--relay", "ws://127.0.0.1:7777" },
    ["unexpected argument --rom"] = { "--rom" },
  }) do
    equal(select(2, parseArguments(args)):match("[^\n]*"), problem)
  end
end

function love.load()
  local names, failed = {}, false
  for name in pairs(tests) do
    table.insert(names, name)
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local passed, err = pcall(tests[name])
    print(passed and "ok   " .. name or ("FAIL %s: %s"):format(name, tostring(err)))
    failed = failed or not passed
  end
  love.event.quit(failed and 1 or 0)
end
