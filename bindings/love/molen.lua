-- Runs molen games from LÖVE, or any LuaJIT, through libmolen. See docs/guides/engines.md.
--
--     local game = molen.open("scene.json")
--     game:key("KeyW", true)
--     game:advance(dt)
--     local frame = game:readFrame()
--     for i = 1, frame.count do draw(frame.entities[i], frame.poses[i]) end
--
-- Players, entities and events count from 1. A call that fails raises a molen.Error.

local bit = require("bit")
local ffi = require("ffi")

local ABI_VERSION = 1

-- What molen.h declares. A status is an int32_t, and a handle a uint64_t.
ffi.cdef([[
typedef struct {
  double width, height, pressed[2], released[2], position[3], target[3], up[3], fov, view_height;
} molen_pointer;
typedef struct {
  int64_t tick, confirmed, end_tick, rollbacks;
  double round_trip;
  int32_t tick_rate;
  uint32_t flags;
} molen_progress;
typedef struct { float x, y, z, qx, qy, qz, qw, sx, sy, sz; uint32_t flags; } molen_pose;
typedef struct { float x, y, z, qx, qy, qz, qw; } molen_joint;
typedef struct { int64_t id, tick; uint64_t entity; int32_t status, first; } molen_event;
typedef struct { int64_t tick; double fraction; int32_t entities, appeared, gone, events; } molen_frame;
typedef struct { int64_t version; int32_t parts, controls; } molen_hud;
typedef struct { uint64_t entity; double above, fill; } molen_hud_part;

int32_t molen_abi_version(void);
const char *molen_version(void);
const char *molen_last_error(void);
int32_t molen_open(const char *path, const char *options, uint64_t *game);
int32_t molen_open_memory(const void *data, size_t size, const char *options, uint64_t *game);
int32_t molen_close(uint64_t game);
int32_t molen_close_all(void);
int32_t molen_key(uint64_t game, int32_t player, const char *code, int32_t down);
int32_t molen_axis(uint64_t game, int32_t player, const char *device, int32_t index, int32_t axis, double position);
int32_t molen_button(uint64_t game, int32_t player, const char *device, int32_t index, int32_t button, double pressure);
int32_t molen_release_all(uint64_t game);
int32_t molen_point(uint64_t game, int32_t player, const char *button, const molen_pointer *pointer);
int32_t molen_command(uint64_t game, int32_t player, const char *type, const char *payload);
int32_t molen_advance(uint64_t game, double seconds, int32_t max_ticks, molen_progress *progress);
int32_t molen_step(uint64_t game, int64_t ticks);
int32_t molen_add_field(uint64_t game, const char *path, int32_t *field);
int32_t molen_read_frame(uint64_t game, molen_frame *frame);
int32_t molen_copy_entities(uint64_t game, uint64_t *entities, size_t capacity);
int32_t molen_copy_poses(uint64_t game, molen_pose *poses, size_t capacity);
int32_t molen_copy_field(uint64_t game, int32_t field, double *values, size_t capacity);
int32_t molen_copy_appeared(uint64_t game, uint64_t *entities, size_t capacity);
int32_t molen_copy_gone(uint64_t game, uint64_t *entities, size_t capacity);
int32_t molen_copy_events(uint64_t game, molen_event *events, size_t capacity);
int32_t molen_find(uint64_t game, const char *id, uint64_t *entity);
int32_t molen_entity_id(uint64_t game, uint64_t entity, char *text, size_t capacity, size_t *length);
int32_t molen_entity_json(uint64_t game, uint64_t entity, const char *path, char *text, size_t capacity,
  size_t *length);
int32_t molen_entity_text(uint64_t game, uint64_t entity, const char *path, char *text, size_t capacity,
  size_t *length);
int32_t molen_event_type(uint64_t game, int32_t index, char *text, size_t capacity, size_t *length);
int32_t molen_event_payload(uint64_t game, int32_t index, char *text, size_t capacity, size_t *length);
int32_t molen_add_joints(uint64_t game);
int32_t molen_copy_joints(uint64_t game, uint64_t entity, molen_joint *joints, size_t capacity, size_t *count);
int32_t molen_joint_name(uint64_t game, uint64_t entity, int32_t index, char *text, size_t capacity, size_t *length);
int32_t molen_add_hud(uint64_t game);
int32_t molen_read_hud(uint64_t game, molen_hud *hud);
int32_t molen_copy_hud_parts(uint64_t game, molen_hud_part *parts, size_t capacity);
int32_t molen_hud_text(uint64_t game, const char *name, int32_t index, char *text, size_t capacity, size_t *length);
int32_t molen_seat(uint64_t game, int32_t player, char *text, size_t capacity, size_t *length);
int32_t molen_take_log(uint64_t game, char *text, size_t capacity, size_t *length);
int32_t molen_hash(uint64_t game, char *text, size_t capacity, size_t *length);
int32_t molen_save(uint64_t game, char *text, size_t capacity, size_t *length);
int32_t molen_load(uint64_t game, const void *data, size_t size);
int32_t molen_record(uint64_t game, const char *path);
]])

local molen = {}

-- The library --------------------------------------------------------------------------------------------------------

local C

---Loads libmolen, once. Opening a game does it too, from $MOLEN_LIBRARY or else the system's search path.
---@param path? string
function molen.loadLibrary(path)
  if C then return end
  local library = ffi.load(path or os.getenv("MOLEN_LIBRARY") or "molen")
  local found = library.molen_abi_version()
  if found ~= ABI_VERSION then
    error(("libmolen has ABI version %d, and molen.lua %d. Take both from one release"):format(found, ABI_VERSION))
  end
  C = library
end

---@return string # the library's release, such as "0.2.0"
function molen.version()
  molen.loadLibrary()
  return ffi.string(C.molen_version())
end

---@alias molen.Status "bad-handle"|"bad-argument"|"short-buffer"|"failed"|"rejected"|"faulted"|"not-ready"|"ended"
local STATUSES = {
  "bad-handle", "bad-argument", "short-buffer", "failed", "rejected", "faulted", "not-ready", "ended",
}
local OK, BAD_HANDLE, SHORT_BUFFER = 0, 1, 3

---@class molen.Error
---@field status molen.Status
---@field message string
local Error = { __tostring = function(e) return "molen: " .. e.message end }

local function fail(status, message) error(setmetatable({ status = status, message = message }, Error)) end

local function check(status)
  if status ~= OK then fail(STATUSES[status] or "failed", ffi.string(C.molen_last_error())) end
end

-- Text ---------------------------------------------------------------------------------------------------------------

-- C would take a zero byte for the end of the text.
local function whole(text)
  if type(text) == "string" and text:find("\0", 1, true) then fail("bad-argument", "a text holds a zero byte") end
  return text
end

local textCapacity = 4096
local textBuffer, textLength = ffi.new("char[?]", textCapacity), ffi.new("size_t[1]")

-- Calls a function that fills a buffer with text. It takes up to two arguments between the game and the buffer.
local function readText(fill, game, a, b)
  local status
  if b then
    status = fill(game, a, b, textBuffer, textCapacity, textLength)
  elseif a then
    status = fill(game, a, textBuffer, textCapacity, textLength)
  else
    status = fill(game, textBuffer, textCapacity, textLength)
  end
  if status == SHORT_BUFFER then
    textCapacity = 2 * tonumber(textLength[0])
    textBuffer = ffi.new("char[?]", textCapacity)
    return readText(fill, game, a, b)
  end
  check(status)
  return ffi.string(textBuffer, textLength[0])
end

local function escape(character) return ("\\u%04x"):format(character:byte()) end

local List = {}

---Marks a table as a list, so that it is written as [] and not as {} while it is empty.
---@generic T: table
---@param elements T
---@return T # the same table
function molen.list(elements) return setmetatable(elements, List) end

-- A table that is marked or has [1] is a list, and any other an object. Members are sorted, since their order can
-- reach the state.
local function toJSON(value)
  local kind = type(value)
  if kind == "string" then
    return '"' .. value:gsub('[%z\1-\31"\\]', escape) .. '"'
  elseif kind == "boolean" then
    return tostring(value)
  elseif kind == "number" and value - value == 0 then
    return ("%.17g"):format(value)
  elseif kind ~= "table" then
    fail("bad-argument", tostring(value) .. " cannot be written as JSON")
  end
  local parts, isList = {}, value[1] ~= nil or getmetatable(value) == List
  for key in pairs(value) do
    if type(key) ~= (isList and "number" or "string") then
      fail("bad-argument", "a table for JSON must be a list, or have only string keys; found the key " .. tostring(key))
    end
    parts[#parts + 1] = key
  end
  table.sort(parts)
  for i, key in ipairs(parts) do
    parts[i] = isList and toJSON(value[i]) or toJSON(key) .. ":" .. toJSON(value[key])
  end
  return (isList and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

local function json(value)
  if value == nil or type(value) == "string" then return whole(value) end
  return toJSON(value)
end

-- Frames -------------------------------------------------------------------------------------------------------------

---Y is up, +Z is forward, and the axes are right-handed.
---@class molen.Pose
---@field x number the position, with y and z
---@field y number
---@field z number
---@field qx number the rotation, with qy, qz and qw
---@field qy number
---@field qz number
---@field qw number
---@field sx number the scale, with sy and sz
---@field sy number
---@field sz number
---@field placed boolean it has a transform; otherwise the pose is the identity
---@field teleported boolean it jumped to this place
---@field predicted boolean a rollback may yet show that it never was

---A handle, which is never used again, as an id may be. It is good as a table's key.
---@alias molen.Entity integer

---@class molen.Event
---@field id integer the same each time that it is reported
---@field tick integer
---@field type string
---@field payload string JSON, or empty
---@field entity? molen.Entity that its payload's member "entity" names
---@field status "predicted"|"confirmed"|"withdrawn"
---@field first boolean it was not reported before: the time to play its sound

---What to draw. Each readFrame fills the same tables anew, so copy what you keep.
---@class molen.Frame
---@field tick integer
---@field fraction number how far the poses are from the tick before towards this one
---@field count integer of entities
---@field entities molen.Entity[] in creation order
---@field poses molen.Pose[] one for each entity
---@field fields table<string, number[]> by the paths given to addField, with one value for each entity
---@field appeared molen.Entity[] since the frame before
---@field gone molen.Entity[] since the frame before
---@field events molen.Event[] since the frame before, of the types that the options asked for
---@field hud? molen.Hud after addHud, if the scene has one; the same table until it changes

local EVENT_STATUSES = { [0] = "predicted", "confirmed", "withdrawn" }

local function has(flags, flag) return bit.band(flags, flag) ~= 0 end

-- Returns a function that gives a C array of at least so many elements. All games share it.
local function growingArray(ctype)
  local array, capacity = nil, -1
  return function(count)
    if count > capacity then
      capacity = 2 * count + 64
      array = ffi.new(ctype, capacity)
    end
    return array
  end
end

local handleArray, numberArray = growingArray("uint64_t[?]"), growingArray("double[?]")
local poseArray, eventArray = growingArray("molen_pose[?]"), growingArray("molen_event[?]")

local function truncate(list, count)
  for i = #list, count + 1, -1 do
    list[i] = nil
  end
end

local function fillNumbers(list, array, count)
  for i = 1, count do
    list[i] = tonumber(array[i - 1])
  end
  truncate(list, count)
end

local function readHandles(list, copy, game, count)
  local array = handleArray(count)
  check(copy(game, array, count))
  fillNumbers(list, array, count)
end

local function readField(list, game, field, count)
  local array = numberArray(count)
  check(C.molen_copy_field(game, field, array, count))
  fillNumbers(list, array, count)
end

local function readPoses(list, game, count)
  local array = poseArray(count)
  check(C.molen_copy_poses(game, array, count))
  for i = 1, count do
    local from, to = array[i - 1], list[i] or {}
    to.x, to.y, to.z, to.sx, to.sy, to.sz = from.x, from.y, from.z, from.sx, from.sy, from.sz
    to.qx, to.qy, to.qz, to.qw = from.qx, from.qy, from.qz, from.qw
    to.placed, to.teleported, to.predicted = has(from.flags, 1), has(from.flags, 2), has(from.flags, 4)
    list[i] = to
  end
  truncate(list, count)
end

local function readEvents(list, game, count)
  local array = eventArray(count)
  check(C.molen_copy_events(game, array, count))
  for i = 1, count do
    local event = array[i - 1]
    list[i] = {
      id = tonumber(event.id),
      tick = tonumber(event.tick),
      type = readText(C.molen_event_type, game, i - 1),
      payload = readText(C.molen_event_payload, game, i - 1),
      entity = event.entity ~= 0 and tonumber(event.entity) or nil,
      status = EVENT_STATUSES[event.status],
      first = event.first ~= 0,
    }
  end
  truncate(list, count)
end

-- Games --------------------------------------------------------------------------------------------------------------

---@class molen.Options
---@field seed? string|number replaces the scene's
---@field with? string[] overlays
---@field interpret? boolean compile no script
---@field events? true|string[] have every event in frames, or those of these types
---@field players? integer how many play at this machine; default 1
---@field relay? string with this and the room, the game joins a match
---@field room? string
---@field token? string the relay's token, or a ticket
---@field seats? string[] to take, one for each player; default any
---@field spectator? boolean
---@field ["end"]? integer the tick of the match at which to stop
---@field size? integer how many seats the match has: offline, or in a room that has no terms yet
---@field game? table likewise: the game's own JSON
---@field delay? integer proposed to a room that has no terms yet: the input delay
---@field window? integer likewise: the rollback window
---@field save? string likewise: a save to start from

---@class molen.Progress
---@field tick integer that runs next
---@field confirmed integer the first tick that a rollback may yet change
---@field endTick integer of a fixture or a match; 0 if there is none
---@field rollbacks integer
---@field roundTrip number to the relay, in seconds
---@field tickRate integer
---@field ready boolean there is a world; always so offline
---@field playing boolean the match is under way; always so offline
---@field connected boolean to the relay
---@field finished boolean every tick up to the end is confirmed
---@field disputed boolean peers have differed, and nobody could say who was right

---A click, or a box that was dragged. Without fov and view_height, the camera is the scene's own.
---@class molen.Pointer
---@field width number of the picture
---@field height number
---@field pressed number[] x and y, in pixels from the top left
---@field released number[]
---@field position? number[] of the camera
---@field target? number[]
---@field up? number[]
---@field fov? number vertical, in degrees
---@field view_height? number above 0 for an orthographic camera

---@class molen.Game
---@field private handle integer
---@field package players integer
---@field private closer ffi.cdata* closes the game if it is collected
---@field private fields table<string, integer>
---@field private frame molen.Frame
---@field private progress molen.Progress
local Game = {}
Game.__index = Game

local outHandle, outField = ffi.new("uint64_t[1]"), ffi.new("int32_t[1]")
local outProgress, outFrame = ffi.new("molen_progress"), ffi.new("molen_frame")

local LIST_OPTIONS = { with = true, events = true, seats = true }

local function optionsJSON(options)
  local copy = {}
  for name, value in pairs(options or {}) do
    copy[name] = LIST_OPTIONS[name] and type(value) == "table" and next(value) == nil and molen.list({}) or value
  end
  return toJSON(copy)
end

local function newGame(handle, options)
  return setmetatable({
    handle = handle,
    players = options.players or math.max(#(options.seats or {}), 1),
    closer = ffi.gc(ffi.new("char[1]"), function() C.molen_close(handle) end),
    fields = {},
    progress = {},
    frame = { entities = {}, poses = {}, fields = {}, appeared = {}, gone = {}, events = {} },
  }, Game)
end

-- The library counts players from 0, so its own message would name the wrong one.
local function number(game, player)
  player = player or 1
  if player < 1 or player > game.players then
    fail("bad-argument", ("there is no player %s; this machine has %s, numbered from 1"):format(player, game.players))
  end
  return player - 1
end

---Opens a scene, a project's folder, a bundle, or a fixture with its commands queued.
---@param path string of the system's, not of love.filesystem
---@param options? molen.Options
---@return molen.Game
function molen.open(path, options)
  molen.loadLibrary()
  check(C.molen_open(whole(path), optionsJSON(options), outHandle))
  return newGame(tonumber(outHandle[0]), options or {})
end

---Opens the bytes of a bundle, or of a scene that names no other file, as love.filesystem.read gives them.
---@param data string
---@param options? molen.Options
---@return molen.Game
function molen.openMemory(data, options)
  if type(options) == "number" then options = nil end -- the size that love.filesystem.read also returns
  molen.loadLibrary()
  check(C.molen_open_memory(data, #data, optionsJSON(options), outHandle))
  return newGame(tonumber(outHandle[0]), options or {})
end

---Closes every game of the process.
function molen.closeAll()
  if C then check(C.molen_close_all()) end
end

---Leaves the match, finishes the recording and frees the game. A second call does nothing.
function Game:close()
  local status = C.molen_close(self.handle)
  if status ~= BAD_HANDLE then check(status) end
end

---Tells the scene's input block of a key.
---@param code string a browser's, such as "KeyW"; see molen.keyCode
---@param down boolean
---@param player? integer
function Game:key(code, down, player)
  check(C.molen_key(self.handle, number(self, player), whole(code), down and 1 or 0))
end

---@param axis integer as the input block numbers it
---@param position number
---@param player? integer
---@param device? string the gamepad's name
---@param index? integer its place among those connected, as the input block numbers it
function Game:axis(axis, position, player, device, index)
  check(C.molen_axis(self.handle, number(self, player), whole(device), index or 0, axis, position))
end

---@param button integer as the input block numbers it
---@param pressure number from 0 to 1
---@param player? integer
---@param device? string
---@param index? integer
function Game:button(button, pressure, player, device, index)
  check(C.molen_button(self.handle, number(self, player), whole(device), index or 0, button, pressure))
end

---@param button "left"|"right"|"middle"
---@param pointer molen.Pointer
---@param player? integer
function Game:point(button, pointer, player)
  check(C.molen_point(self.handle, number(self, player), whole(button), ffi.new("molen_pointer", pointer)))
end

---Puts every control of every player at rest, for when the window loses the focus.
function Game:releaseAll() check(C.molen_release_all(self.handle)) end

---@param commandType string
---@param payload? table|number|boolean|string a string is JSON already
---@param player? integer
function Game:command(commandType, payload, player)
  check(C.molen_command(self.handle, number(self, player), whole(commandType), json(payload)))
end

---Lets time pass, and runs the ticks that are due. Offline, lag beyond maxTicks is dropped. A match keeps its own
---time, and catches up over the next calls.
---@param seconds number
---@param maxTicks? integer default 8
---@return molen.Progress # the same table each time
function Game:advance(seconds, maxTicks)
  check(C.molen_advance(self.handle, seconds, maxTicks or 8, outProgress))
  local from, to, flags = outProgress, self.progress, outProgress.flags
  to.tick, to.confirmed, to.endTick = tonumber(from.tick), tonumber(from.confirmed), tonumber(from.end_tick)
  to.rollbacks, to.roundTrip, to.tickRate = tonumber(from.rollbacks), from.round_trip, from.tick_rate
  to.ready, to.playing, to.connected = has(flags, 1), has(flags, 2), has(flags, 4)
  to.finished, to.disputed = has(flags, 8), has(flags, 16)
  return to
end

---Runs exactly so many ticks, offline.
---@param ticks? integer default 1
function Game:step(ticks) check(C.molen_step(self.handle, ticks or 1)) end

---Has every later frame hold a number or a boolean of each entity. A boolean is 0 or 1, and what an entity lacks is
---NaN.
---@param path string such as "health.hp" or "body.vel[1]"
---@return number[] # the same table as frame.fields[path], which each readFrame fills anew
function Game:addField(path)
  if not self.fields[path] then
    check(C.molen_add_field(self.handle, whole(path), outField))
    self.fields[path], self.frame.fields[path] = outField[0], {}
  end
  return self.frame.fields[path]
end

---@class molen.HudPart
---@field name string
---@field at string such as "top-left", or "over" for one that follows an entity
---@field label string
---@field text string
---@field color string "#rrggbb" or ""
---@field mark string for a part about a local player: "You", or the seat where there are several
---@field fill? number of its bar, from 0 to 1
---@field entity? molen.Entity that it is over
---@field above number how far up the screen from that, in the world's units

---@class molen.Hud
---@field version integer
---@field title string
---@field goal string
---@field controls { keys: string, does: string }[]
---@field parts molen.HudPart[]
---@field ending? { name: string, result: "win"|"lose"|"over", text: string, detail: string }

local outHud, hudParts = ffi.new("molen_hud"), growingArray("molen_hud_part[?]")

local function readHud(game, before)
  check(C.molen_read_hud(game, outHud))
  local version = tonumber(outHud.version)
  if version == 0 then return nil end
  if before and before.version == version then return before end
  local function texts(prefix, index, names)
    local found = {}
    for name in names:gmatch("%a+") do
      found[name] = readText(C.molen_hud_text, game, prefix .. name, index)
    end
    return found
  end
  local hud, numbers = texts("", 0, "title goal"), hudParts(outHud.parts)
  hud.version, hud.controls, hud.parts = version, {}, {}
  for i = 1, outHud.controls do
    hud.controls[i] = texts("control.", i - 1, "keys does")
  end
  check(C.molen_copy_hud_parts(game, numbers, outHud.parts))
  for i = 1, outHud.parts do
    local part, n = texts("part.", i - 1, "name at label text color mark"), numbers[i - 1]
    part.entity = n.entity ~= 0 and tonumber(n.entity) or nil
    part.above, part.fill = n.above, n.fill >= 0 and n.fill or nil
    hud.parts[i] = part
  end
  local ending = texts("ending.", 0, "name result text detail")
  hud.ending = ending.result ~= "" and ending or nil
  return hud
end

---Has every later frame hold the scene's hud, as this machine's players see it.
function Game:addHud()
  check(C.molen_add_hud(self.handle))
  self.showsHud = true
end

---@return molen.Frame
function Game:readFrame()
  local game, frame, counts = self.handle, self.frame, outFrame
  check(C.molen_read_frame(game, counts))
  frame.tick, frame.fraction, frame.count = tonumber(counts.tick), counts.fraction, counts.entities
  readHandles(frame.entities, C.molen_copy_entities, game, counts.entities)
  readHandles(frame.appeared, C.molen_copy_appeared, game, counts.appeared)
  readHandles(frame.gone, C.molen_copy_gone, game, counts.gone)
  readPoses(frame.poses, game, counts.entities)
  readEvents(frame.events, game, counts.events)
  if self.showsHud then frame.hud = readHud(game, frame.hud) end
  for path, field in pairs(self.fields) do
    readField(frame.fields[path], game, field, counts.entities)
  end
  return frame
end

---@param id string
---@return molen.Entity? # the frame's entity with this id
function Game:find(id)
  check(C.molen_find(self.handle, whole(id), outHandle))
  return outHandle[0] ~= 0 and tonumber(outHandle[0]) or nil
end

-- Nil, as from a find that failed, is the handle of no entity.
local function handleOf(entity) return entity or 0 end

---@param entity molen.Entity
---@return string
function Game:id(entity) return readText(C.molen_entity_id, self.handle, handleOf(entity)) end

---Has every later frame hold the joints of figures.
function Game:addJoints() check(C.molen_add_joints(self.handle)) end

local jointArray, jointCount = growingArray("molen_joint[?]"), ffi.new("size_t[1]")

---A figure's joints in the last frame, from its own origin and axes. Any other entity has none.
---@param entity molen.Entity
---@param list? table to fill anew, so that nothing is allocated
---@return { x: number, y: number, z: number, qx: number, qy: number, qz: number, qw: number }[]
function Game:joints(entity, list)
  local count, array, status = 32
  repeat
    array = jointArray(count)
    status = C.molen_copy_joints(self.handle, handleOf(entity), array, count, jointCount)
    count = tonumber(jointCount[0])
  until status ~= SHORT_BUFFER
  check(status)
  list = list or {}
  for i = 1, count do
    local from, to = array[i - 1], list[i] or {}
    to.x, to.y, to.z, to.qx, to.qy, to.qz, to.qw = from.x, from.y, from.z, from.qx, from.qy, from.qz, from.qw
    list[i] = to
  end
  truncate(list, count)
  return list
end

---@param entity molen.Entity
---@param index integer of one of its joints, from 1
---@return string # such as "hand.l"
function Game:jointName(entity, index) return readText(C.molen_joint_name, self.handle, handleOf(entity), index - 1) end

---@param entity molen.Entity
---@param path string of a string, such as "renderable.shape"
---@return string # empty if the entity lacks it
function Game:text(entity, path)
  return readText(C.molen_entity_text, self.handle, handleOf(entity), whole(path or ""))
end

---@param entity molen.Entity
---@param path? string of a component or a part of one; default all of them
---@return string # empty if the entity lacks it
function Game:json(entity, path)
  return readText(C.molen_entity_json, self.handle, handleOf(entity), whole(path or ""))
end

---@param player? integer
---@return string # the source of the player's commands: in a match its seat, such as "p2"
function Game:seat(player) return readText(C.molen_seat, self.handle, number(self, player)) end

---@return string # the lines that scripts have logged, and the warnings, since the last call
function Game:takeLog() return readText(C.molen_take_log, self.handle) end

---@return string # the state hash, as "molen sim run --hash" prints it
function Game:hash() return readText(C.molen_hash, self.handle) end

---@return string # a keyframe
function Game:save() return readText(C.molen_save, self.handle) end

---Replaces the state with a keyframe's, offline, and clears a fault.
---@param save string
function Game:load(save) check(C.molen_load(self.handle, save, #save)) end

---Records an offline game from now on, into a file for "molen replay".
---@param path? string nil finishes the recording
function Game:record(path) check(C.molen_record(self.handle, whole(path))) end

-- Keys ---------------------------------------------------------------------------------------------------------------

local KEY_CODES = {
  up = "ArrowUp", down = "ArrowDown", left = "ArrowLeft", right = "ArrowRight",
  space = "Space", ["return"] = "Enter", escape = "Escape", tab = "Tab", backspace = "Backspace", capslock = "CapsLock",
  insert = "Insert", delete = "Delete", home = "Home", ["end"] = "End", pageup = "PageUp", pagedown = "PageDown",
  lshift = "ShiftLeft", rshift = "ShiftRight", lctrl = "ControlLeft", rctrl = "ControlRight",
  lalt = "AltLeft", ralt = "AltRight", lgui = "MetaLeft", rgui = "MetaRight",
  ["-"] = "Minus", ["="] = "Equal", ["["] = "BracketLeft", ["]"] = "BracketRight", ["\\"] = "Backslash",
  [";"] = "Semicolon", ["'"] = "Quote", ["`"] = "Backquote", [","] = "Comma", ["."] = "Period", ["/"] = "Slash",
  ["kp+"] = "NumpadAdd", ["kp-"] = "NumpadSubtract", ["kp*"] = "NumpadMultiply", ["kp/"] = "NumpadDivide",
  ["kp."] = "NumpadDecimal", kpenter = "NumpadEnter",
}
for letter in ("abcdefghijklmnopqrstuvwxyz"):gmatch(".") do
  KEY_CODES[letter] = "Key" .. letter:upper()
end
for digit = 0, 9 do
  KEY_CODES[tostring(digit)], KEY_CODES["kp" .. digit] = "Digit" .. digit, "Numpad" .. digit
end
for i = 1, 24 do
  KEY_CODES["f" .. i] = "F" .. i
end

---@param scancode string LÖVE's, such as "w"
---@return string # the browser's name for that key, such as "KeyW", or "Unidentified"
function molen.keyCode(scancode) return KEY_CODES[scancode] or "Unidentified" end

return molen
