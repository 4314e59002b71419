-- Draws the ring from above, with the scene's hud over it and the connection under it.

local drawHud = require("hud")

local g = love.graphics

local MARGIN, FOOTER = 16, 40
local BACKGROUND = { 0.07, 0.08, 0.11 }
local WHITE, GREY, BLACK = { 0.94, 0.95, 0.97 }, { 0.60, 0.64, 0.71 }, { 0, 0, 0 }
local MOODS = { good = { 0.30, 0.85, 0.48 }, waiting = { 1, 0.82, 0.25 }, bad = { 0.95, 0.35, 0.38 }, idle = GREY }

local small, medium, large = g.newFont(13), g.newFont(16), g.newFont(28)

local function use(color, alpha) g.setColor(color[1], color[2], color[3], alpha or 1) end

local function disc(x, y, radius) g.circle("fill", x, y, radius, 48) end

local function write(font, color, text, x, y, width, align)
  g.setFont(font)
  use(color)
  g.printf(text, math.floor(x), math.floor(y), width, align)
end

-- Each draws one kind of thing around the origin, at so many pixels to a unit.
local shapes = {}

function shapes.floor(floor, scale)
  local w, h = floor.width * scale, floor.depth * scale
  use(floor.color, 0.6)
  g.rectangle("fill", -w / 2, -h / 2, w, h, 6)
  use(WHITE, 0.04)
  g.setLineWidth(1)
  for x = 2 - floor.width / 2, floor.width / 2 - 1, 2 do
    g.line(x * scale, -h / 2, x * scale, h / 2)
  end
  for z = 2 - floor.depth / 2, floor.depth / 2 - 1, 2 do
    g.line(-w / 2, z * scale, w / 2, z * scale)
  end
  use(GREY, 0.7)
  g.setLineWidth(3)
  g.rectangle("line", -w / 2, -h / 2, w, h, 6)
end

function shapes.cover(pillar, scale)
  local radius = pillar.width / 2 * scale
  use(BLACK, 0.3)
  disc(0.12 * scale, 0.18 * scale, radius)
  use(pillar.color)
  disc(0, 0, radius)
  use(WHITE, 0.12)
  disc(0, 0, 0.8 * radius)
end

function shapes.shot(shot, scale)
  local radius = shot.width / 2 * scale
  for i = 6, 0, -1 do
    local behind = i * 0.009 * scale -- seconds, in pixels
    use(shot.color, i == 0 and 1 or 0.4 - 0.05 * i)
    disc(-shot.vx * behind, -shot.vz * behind, radius * (1 - 0.09 * i))
  end
  use(WHITE)
  disc(0, 0, radius / 2)
end

function shapes.fighter(fighter, scale)
  local radius = fighter.width / 2 * scale
  use(BLACK, 0.3)
  disc(0.08 * scale, 0.12 * scale, radius)
  use(fighter.color, fighter.standing and 1 or 0.3)
  disc(0, 0, radius)
  use(WHITE, fighter.flash)
  disc(0, 0, radius * (1.5 - fighter.flash / 2))
end

-- Returns a function that says where a part of the hud goes, over its entity.
local function drawRing(ring, width, top, bottom)
  local scale = math.min((width - 2 * MARGIN) / 20, (bottom - top) / 16)
  local function onScreen(x, z) return math.floor(width / 2 + x * scale), math.floor((top + bottom) / 2 + z * scale) end
  for _, thing in ipairs(ring.things) do
    g.push()
    g.translate(onScreen(thing.x, thing.z))
    shapes[thing.kind](thing, scale)
    g.pop()
  end
  return function(part)
    local thing = ring.byEntity[part.entity]
    if thing then return onScreen(thing.x, thing.z - part.above) end
  end
end

local function drawBanner(text, color, font, width, y)
  local textWidth, lines = font:getWrap(text, width - 6 * MARGIN)
  use(BACKGROUND, 0.85)
  g.rectangle("fill", (width - textWidth) / 2 - 24, y - 14, textWidth + 48, #lines * font:getHeight() + 28, 8)
  write(font, color, text, 3 * MARGIN, y, width - 6 * MARGIN, "center")
end

---@param ring table
---@param view { again: string, mood: string, status: string, help: string, notice: string? }
return function(ring, view)
  local width, height = g.getDimensions()
  g.clear(BACKGROUND)
  local top = 5 * MARGIN
  local locate = drawRing(ring, width, top, height - FOOTER - MARGIN - 4)
  if ring.hud then drawHud(ring.hud, locate, view.again, width, height - FOOTER) end

  if view.notice then
    drawBanner(view.notice, WHITE, medium, width, top + 40)
  elseif ring.winner then
    drawBanner(ring.winner.seat .. " wins the round", ring.winner.color, large, width, top + 40)
  end

  local y = height - FOOTER / 2
  use(MOODS[view.mood])
  disc(MARGIN + 5, y, 5)
  write(small, WHITE, view.status, MARGIN + 18, y - 8, 4 * width)
  if small:getWidth(view.status .. view.help) + 4 * MARGIN < width then
    write(small, GREY, view.help, 0, y - 8, width - MARGIN, "right")
  end
end
