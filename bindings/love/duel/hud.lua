-- Draws a scene's hud. Nothing here knows which game it is.

local g = love.graphics

local MARGIN, GAP, PAD, BAR_WIDTH = 12, 6, 8, 44
local PANEL, WHITE, GREY = { 0.05, 0.07, 0.09, 0.88 }, { 0.94, 0.95, 0.97 }, { 0.72, 0.76, 0.82 }
local RESULTS = { win = { 0.37, 0.88, 0.55 }, lose = { 1, 0.5, 0.5 }, over = { 1, 0.82, 0.25 } }
-- Where each place starts, as shares of the width and the height.
local PLACES = {
  ["top-left"] = { 0, 0 }, top = { 0.5, 0 }, ["top-right"] = { 1, 0 }, center = { 0.5, 0.3 },
  ["bottom-left"] = { 0, 1 }, bottom = { 0.5, 1 }, ["bottom-right"] = { 1, 1 },
}

local small, medium, large = g.newFont(12), g.newFont(16), g.newFont(34)

local function colorOf(part)
  if part.color == "" then return RESULTS.over end
  local function channel(at) return tonumber(part.color:sub(at, at + 1), 16) / 255 end
  return { channel(2), channel(4), channel(6) }
end

local function caption(part)
  local words = {}
  for _, text in ipairs({ part.mark ~= part.label and part.mark or "", part.label, part.text }) do
    if text ~= "" then table.insert(words, text) end
  end
  return table.concat(words, " · ")
end

local function drawBar(part, x, y, width)
  g.setColor(1, 1, 1, 0.2)
  g.rectangle("fill", x, y, width, 5)
  g.setColor(colorOf(part))
  g.rectangle("fill", x, y, width * part.fill, 5)
end

local function drawOver(part, x, y)
  if part.fill then drawBar(part, x - BAR_WIDTH / 2, y - 5, BAR_WIDTH) end
  g.setColor(WHITE)
  g.printf(caption(part), small, math.floor(x - 200), math.floor(y - 22), 400, "center")
end

-- Returns the height that it takes, after the parts that have used so much of its place.
local function drawPanel(part, used, width, height)
  local text, across, down = caption(part), unpack(PLACES[part.at])
  local w = math.max(medium:getWidth(text), part.fill and 2 * BAR_WIDTH or 0) + 3 * PAD
  local h = medium:getHeight() + PAD + (part.fill and PAD or 0)
  local x = math.floor(MARGIN + across * (width - 2 * MARGIN - w))
  local y = math.floor(MARGIN + down * (height - 2 * MARGIN - h) + (down == 1 and -used or used))
  g.setColor(PANEL)
  g.rectangle("fill", x, y, w, h, 4)
  g.setColor(colorOf(part))
  if part.color ~= "" then g.rectangle("fill", x, y, 5, h, 2) end
  g.setColor(WHITE)
  g.print(text, medium, x + 1.5 * PAD, y + PAD / 2)
  if part.fill then drawBar(part, x + 1.5 * PAD, y + h - PAD - 2, w - 3 * PAD) end
  return h + GAP
end

local function drawEnding(ending, again, width, height)
  local top = math.floor(height / 2 - 75)
  g.setColor(PANEL)
  g.rectangle("fill", 0, top, width, 150)
  g.setColor(RESULTS[ending.result])
  g.printf(ending.text, large, 0, top + 20, width, "center")
  g.setColor(WHITE)
  g.printf(ending.detail, medium, 0, top + 72, width, "center")
  g.setColor(GREY)
  g.printf(again, medium, 0, top + 108, width, "center")
end

---@param hud molen.Hud
---@param locate fun(part: molen.HudPart): number?, number? where on the screen a part that is over an entity goes
---@param again string how to play again
return function(hud, locate, again, width, height)
  local used = {}
  for _, part in ipairs(hud.parts) do
    if part.at == "over" then
      local x, y = locate(part)
      if x then drawOver(part, x, y) end
    else
      used[part.at] = (used[part.at] or 0) + drawPanel(part, used[part.at] or 0, width, height)
    end
  end
  g.setColor(GREY)
  g.printf(hud.goal, small, 0, height - 14, width, "center")
  if hud.ending then drawEnding(hud.ending, again, width, height) end
end
