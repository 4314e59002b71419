-- What is in the ring, kept up to date from the game's frames.

local FLASH_SECONDS = 0.35
local BANNER_SECONDS = 2.5

local function colorOf(hex)
  local r, g, b = hex:match("^#(%x%x)(%x%x)(%x%x)$")
  if not r then return { 1, 1, 1 } end
  return { tonumber(r, 16) / 255, tonumber(g, 16) / 255, tonumber(b, 16) / 255 }
end

local Ring = {}
Ring.__index = Ring

---@param game molen.Game
function Ring.new(game)
  for _, path in ipairs({
    "renderable.size[0]", "renderable.size[2]", "motion.x", "motion.z",
    "health.hp", "fighter.points", "fighter.rounds", "fighter.away",
  }) do
    game:addField(path)
  end
  game:addHud()
  return setmetatable({ game = game, byEntity = {}, things = {}, fighters = {}, bySeat = {}, bannerLeft = 0 }, Ring)
end

-- Text is read once, when an entity appears. Numbers come with every frame.
function Ring:create(entity)
  local game = self.game
  local thing = { kind = "floor", color = colorOf(game:text(entity, "renderable.color")), flashLeft = 0 }
  for _, kind in ipairs({ "fighter", "shot", "cover" }) do
    if game:json(entity, kind) ~= "" then thing.kind = kind end
  end
  if thing.kind == "fighter" then
    thing.seat = game:id(entity):match("^fighter:(.*)")
    thing.color = colorOf(game:text(entity, "fighter.color"))
  end
  return thing
end

---@param event molen.Event
function Ring:hear(event)
  local function fighterIn(member) return self.bySeat[event.payload:match('"' .. member .. '":"fighter:(.-)"')] end
  if event.type == "fighter-hit" and event.first then
    local victim = fighterIn("fighter")
    if victim then victim.flashLeft = FLASH_SECONDS end
  elseif event.type == "round-won" and event.status == "confirmed" then -- a predicted win could be withdrawn
    self.winner, self.bannerLeft = fighterIn("winner"), BANNER_SECONDS
  end
end

function Ring:update(dt)
  local frame = self.game:readFrame()
  self.hud = frame.hud
  for _, entity in ipairs(frame.gone) do
    self.byEntity[entity] = nil
  end
  for _, entity in ipairs(frame.appeared) do
    self.byEntity[entity] = self:create(entity)
  end

  self.things, self.fighters, self.bySeat = {}, {}, {}
  local fields = frame.fields
  for i, entity in ipairs(frame.entities) do
    local thing, pose = self.byEntity[entity], frame.poses[i]
    thing.x, thing.z = pose.x, pose.z
    thing.width, thing.depth = fields["renderable.size[0]"][i], fields["renderable.size[2]"][i]
    thing.vx, thing.vz = fields["motion.x"][i], fields["motion.z"][i]
    if thing.width > 0 then table.insert(self.things, thing) end -- NaN, for an entity with no renderable, is not
    if thing.seat then
      thing.hp, thing.away = fields["health.hp"][i], fields["fighter.away"][i] == 1
      thing.points, thing.rounds = fields["fighter.points"][i], fields["fighter.rounds"][i]
      thing.standing = thing.hp > 0 and not thing.away
      thing.flashLeft = math.max(thing.flashLeft - dt, 0)
      thing.flash = thing.flashLeft / FLASH_SECONDS
      table.insert(self.fighters, thing)
      self.bySeat[thing.seat] = thing
    end
  end

  self.bannerLeft = self.bannerLeft - dt
  if self.bannerLeft <= 0 then self.winner = nil end
  for _, event in ipairs(frame.events) do
    self:hear(event)
  end
end

return Ring
