-- Draws the ring from above, with the score over it and the connection under it.

local g = love.graphics

local MAX_HP = 3
local MARGIN, FOOTER, CARD_HEIGHT, CARD_WIDTH, GAP = 16, 40, 58, 230, 8
local BACKGROUND, PANEL = { 0.07, 0.08, 0.11 }, { 0.13, 0.15, 0.20 }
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

function shapes.fighter(fighter, scale, name)
  local radius = fighter.width / 2 * scale
  use(BLACK, 0.3)
  disc(0.08 * scale, 0.12 * scale, radius)
  use(fighter.color, fighter.standing and 1 or 0.3)
  disc(0, 0, radius)
  use(WHITE, fighter.flash)
  disc(0, 0, radius * (1.5 - fighter.flash / 2))
  g.setLineWidth(3)
  for i = 1, MAX_HP do
    local from = 2 * math.pi * (i - 1) / MAX_HP - math.pi / 2
    use(WHITE, i <= fighter.hp and fighter.standing and 0.9 or 0.15)
    g.arc("line", "open", 0, 0, radius + 5, from + 0.14, from + 2 * math.pi / MAX_HP - 0.14, 16)
  end
  write(small, fighter.standing and BACKGROUND or WHITE, fighter.seat, -50, -small:getHeight() / 2, 100, "center")
  if name then write(small, WHITE, name, -50, -radius - 26, 100, "center") end
end

local function drawCard(fighter, name, x, y, width, height)
  use(PANEL)
  g.rectangle("fill", x, y, width, height, 6)
  use(fighter.color, fighter.away and 0.3 or 1)
  g.rectangle("fill", x, y, 8, height, 3)
  local note = fighter.away and "left" or name
  local title = fighter.seat .. (note and " · " .. note or "")
  if height < CARD_HEIGHT then
    return write(small, WHITE, ("%s  %d : %d"):format(title, fighter.rounds, fighter.points), x + 14, y + 5, width)
  end
  write(medium, WHITE, title, x + 18, y + 9, width)
  write(small, GREY, ("%d %s this round"):format(fighter.points, fighter.points == 1 and "point" or "points"),
    x + 18, y + 33, width)
  write(large, fighter.color, tostring(fighter.rounds), x + width - 66, y + 4, 60, "center")
  write(small, GREY, "rounds", x + width - 66, y + 36, 60, "center")
end

-- Returns the height that the cards take. Many fighters get small ones, in rows.
local function drawScore(fighters, names, width)
  local room = width - 2 * MARGIN + GAP
  local cardWidth, cardHeight = CARD_WIDTH, CARD_HEIGHT
  if #fighters * (cardWidth + GAP) > room then cardWidth, cardHeight = 144, 26 end
  local columns = math.max(math.min(#fighters, math.floor(room / (cardWidth + GAP))), 1)
  local left = (width - columns * (cardWidth + GAP) + GAP) / 2
  for i, fighter in ipairs(fighters) do
    local column, row = (i - 1) % columns, math.floor((i - 1) / columns)
    drawCard(fighter, names[fighter.seat], left + column * (cardWidth + GAP), MARGIN + row * (cardHeight + GAP),
      cardWidth, cardHeight)
  end
  return MARGIN + math.max(math.ceil(#fighters / columns), 1) * (cardHeight + GAP) + GAP
end

local function drawRing(things, names, width, top, bottom)
  local scale = math.min((width - 2 * MARGIN) / 20, (bottom - top) / 16)
  for _, thing in ipairs(things) do
    g.push()
    g.translate(math.floor(width / 2 + thing.x * scale), math.floor((top + bottom) / 2 + thing.z * scale))
    shapes[thing.kind](thing, scale, names[thing.seat])
    g.pop()
  end
end

local function drawBanner(text, color, font, width, y)
  local textWidth, lines = font:getWrap(text, width - 6 * MARGIN)
  use(BACKGROUND, 0.85)
  g.rectangle("fill", (width - textWidth) / 2 - 24, y - 14, textWidth + 48, #lines * font:getHeight() + 28, 8)
  write(font, color, text, 3 * MARGIN, y, width - 6 * MARGIN, "center")
end

---@param ring table
---@param view { names: table<string, string>, mood: string, status: string, help: string, notice: string? }
return function(ring, view)
  local width, height = g.getDimensions()
  g.clear(BACKGROUND)
  local top = drawScore(ring.fighters, view.names, width)
  drawRing(ring.things, view.names, width, top, height - FOOTER)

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
