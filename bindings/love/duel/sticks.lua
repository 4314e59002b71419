-- Plays a fighter with two sticks, one to walk and one to fire. The duel's input block binds only keys, so this
-- gives commands.

local DEAD_ZONE = 0.3
local RELOAD_TICKS = 8

-- In a match each command costs the other players a rollback, so a stick moves in steps of a quarter.
local function stepped(x, z)
  if x * x + z * z < DEAD_ZONE * DEAD_ZONE then return 0, 0 end
  return math.floor(4 * x + 0.5) / 4, math.floor(4 * z + 0.5) / 4
end

local Sticks = {}
Sticks.__index = Sticks

function Sticks.new(game, player)
  return setmetatable({ game = game, player = player, x = 0, z = 0, readyAt = 0 }, Sticks)
end

function Sticks:update(tick, walkX, walkZ, fireX, fireZ)
  local x, z = stepped(walkX, walkZ)
  if x ~= self.x or z ~= self.z then
    self.x, self.z = x, z
    self.game:command("move", { dir = { x, z } }, self.player)
  end
  if tick >= self.readyAt and fireX * fireX + fireZ * fireZ > 0.25 then
    self.readyAt = tick + RELOAD_TICKS
    self.game:command("fire", { dir = { fireX, fireZ } }, self.player)
  end
end

---@param pad? love.Joystick nil, as when it is unplugged, is at rest
function Sticks:followGamepad(tick, pad)
  if not pad then return self:update(tick, 0, 0, 0, 0) end
  self:update(tick, pad:getGamepadAxis("leftx"), pad:getGamepadAxis("lefty"),
    pad:getGamepadAxis("rightx"), pad:getGamepadAxis("righty"))
end

-- The computer circles its rival, keeps its distance, and fires now and then.
function Sticks:followComputer(tick, own, rival)
  if not (own and rival and rival.standing) then return self:update(tick, 0, 0, 0, 0) end
  local dx, dz = rival.x - own.x, rival.z - own.z
  local distance = math.max(math.sqrt(dx * dx + dz * dz), 0.01)
  local x, z = dx / distance, dz / distance
  local closer = math.max(-0.5, math.min(0.5, (distance - 8) / 4))
  local around = tick % 180 < 90 and 0.5 or -0.5
  local fire = tick % 40 >= 34 and 1 or 0
  self:update(tick, x * closer - z * around, z * closer + x * around, x * fire, z * fire)
end

return Sticks
