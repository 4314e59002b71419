/* molen.h: run molen games from C, or from any language that can call it.
 *
 * A frame looks like this:
 *
 *     molen_key(game, 0, "KeyW", 1);
 *     molen_advance(game, seconds_since_last_frame, 8, NULL);
 *     molen_frame frame;
 *     molen_read_frame(game, &frame);
 *     molen_copy_poses(game, poses, capacity);
 *
 * Any thread may call any function. Calls on one game take turns, and different games run side
 * by side. The library never calls back, keeps no pointer that it is given, and hands out no
 * memory to free. All text is UTF-8, and ends with a zero byte. A buffer whose capacity is 0 may
 * be NULL.
 *
 * A function that fails changes nothing, unless it says so, and returns a status other than
 * MOLEN_OK. molen_last_error then has the reason.
 */
#ifndef MOLEN_H
#define MOLEN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only if a program built with an older header would no longer work. */
#define MOLEN_ABI_VERSION 1

typedef int32_t molen_status;
enum {
  MOLEN_OK = 0,
  MOLEN_BAD_HANDLE = 1,   /* the game or entity does not exist, or no longer does */
  MOLEN_BAD_ARGUMENT = 2, /* a null pointer, a number out of range, text that is not as described */
  MOLEN_SHORT_BUFFER = 3, /* nothing was copied */
  MOLEN_FAILED = 4,       /* a file could not be read, written or understood */
  MOLEN_REJECTED = 5,     /* the game refused a command */
  MOLEN_FAULTED = 6,      /* a tick failed. Offline, molen_load clears that */
  MOLEN_NOT_READY = 7,    /* the relay has not yet sent the match's settings; go on advancing */
  MOLEN_ENDED = 8         /* the match is over for this peer: it was refused, dismissed or cut off */
};

/* Handles are never 0 and never used twice. They are below 2^53, so a double holds one exactly. */
typedef uint64_t molen_game;
typedef uint64_t molen_entity;

/* The MOLEN_ABI_VERSION that the library was built with. */
int32_t molen_abi_version(void);

/* The release, such as "0.2.0". */
const char *molen_version(void);

/* The reason for the last failure on this thread, or "". The text is valid until the next failure there. */
const char *molen_last_error(void);

/* ---- Opening ---- */

/* Opens a scene, a project's folder, a bundle, or a fixture with its commands queued.
 *
 * Options is NULL, or a JSON object with any of these:
 *
 *   seed       replaces the scene's
 *   with       a list of overlays
 *   interpret  true to compile no script
 *   events     true to have every event in frames, or a list of types
 *   players    how many people play at this machine; default 1. They are numbered from 0
 *   size       how many seats the match has. Offline, a size or several players make a local
 *              match, whose seats are "p1", "p2" and so on
 *   game       any JSON, which the game reads as the settings of its match
 *
 * With "relay" and "room" the game joins a match, and goes on connecting in molen_advance:
 *
 *   relay, room, token   where to play, and the relay's token or a ticket
 *   seats                a list of the seats to take, one for each player; default any
 *   spectator            true to watch
 *   end                  the tick at which to stop
 *   delay, window, save  the input delay, the rollback window, and the text of a save to start
 *                        from. With size and game they are proposed to a room that has no terms yet
 */
molen_status molen_open(const char *path, const char *options, molen_game *game);

/* Like molen_open, for the bytes of a bundle, or of a scene that names no other file. */
molen_status molen_open_memory(const void *data, size_t size, const char *options, molen_game *game);

/* Leaves the match, finishes the recording and frees the game. The handle is gone even if this fails.
 * A call that is stepping the game on another thread stops, with MOLEN_BAD_HANDLE. */
molen_status molen_close(molen_game game);

/* Closes every game. The library cannot be unloaded, so an editor calls this before it reloads its code. */
molen_status molen_close_all(void);

/* ---- Input ---- */

/* The scene's input block turns keys, axes, buttons and clicks into commands. */

/* Presses or releases a key. Code is that of a browser's KeyboardEvent, such as "KeyW". */
molen_status molen_key(molen_game game, int32_t player, const char *code, int32_t down);

/* Moves a gamepad's axis or button. Device is the gamepad's name, or NULL. Index is its number
 * among the gamepads that are connected. */
molen_status molen_axis(molen_game game, int32_t player, const char *device, int32_t index, int32_t axis, double position);
molen_status molen_button(molen_game game, int32_t player, const char *device, int32_t index, int32_t button, double pressure);

/* Puts every control of every player at rest, for when the window loses the focus. */
molen_status molen_release_all(molen_game game);

/* A click, or a box that was dragged. Pixels count from the top left. */
typedef struct molen_pointer {
  double width, height; /* of the picture */
  double pressed[2], released[2];
  /* The camera. If fov and view_height are both 0, it is the scene's own. */
  double position[3], target[3], up[3];
  double fov;         /* vertical, in degrees */
  double view_height; /* above 0 for an orthographic camera */
} molen_pointer;

/* Reports a click or a drag. Button is "left", "right" or "middle". */
molen_status molen_point(molen_game game, int32_t player, const char *button, const molen_pointer *pointer);

/* Submits a command directly, without the input block. Payload is JSON, or NULL. */
molen_status molen_command(molen_game game, int32_t player, const char *type, const char *payload);

/* ---- Time ---- */

enum {
  MOLEN_READY = 1,     /* there is a world; always so offline */
  MOLEN_PLAYING = 2,   /* the match is under way; always so offline */
  MOLEN_CONNECTED = 4, /* to the relay */
  MOLEN_FINISHED = 8,  /* every tick up to the end is confirmed */
  MOLEN_DISPUTED = 16  /* peers' checksums differed, and the room could not tell who was right */
};

typedef struct molen_progress {
  int64_t tick;      /* the tick that runs next */
  int64_t confirmed; /* the first tick that a rollback may yet change */
  int64_t end;       /* of a fixture or a match; 0 if there is none */
  int64_t rollbacks;
  double round_trip; /* to the relay, in seconds */
  int32_t tick_rate;
  uint32_t flags;
} molen_progress;

/* Lets time pass, and runs the ticks that are due, but no more than max_ticks new ones. Offline, lag
 * beyond that is dropped, and a fixture stops at its end. A match keeps its own time, and catches
 * up over the next calls. Max_ticks is at least 1. Progress may be NULL, and is also set with
 * MOLEN_FAULTED and MOLEN_ENDED. */
molen_status molen_advance(molen_game game, double seconds, int32_t max_ticks, molen_progress *progress);

/* Runs exactly so many ticks, offline. If one faults, those before it have run. */
molen_status molen_step(molen_game game, int64_t ticks);

/* ---- What to draw ---- */

enum {
  MOLEN_PLACED = 1,     /* the entity has a transform; otherwise its pose is the identity */
  MOLEN_TELEPORTED = 2, /* it jumped to this place, so draw no trail from the last one */
  MOLEN_PREDICTED = 4   /* it was spawned in a predicted tick, so a rollback may remove it */
};

/* Y is up, +Z is forward, and the axes are right-handed. Rotation is x, y, z, w. */
typedef struct molen_pose {
  float position[3], rotation[4], scale[3];
  uint32_t flags;
} molen_pose;

enum { MOLEN_EVENT_PREDICTED = 0, MOLEN_EVENT_CONFIRMED = 1, MOLEN_EVENT_WITHDRAWN = 2 };

/* An event is confirmed at once, or is predicted and later confirmed or withdrawn. */
typedef struct molen_event {
  int64_t id; /* the same each time that it is reported */
  int64_t tick;
  molen_entity entity; /* the one that the payload's member "entity" names, or 0 */
  int32_t status;
  int32_t first; /* 1 the first time that it is reported, which is when to play its sound */
} molen_event;

/* How many of each thing the frame has. */
typedef struct molen_frame {
  int64_t tick;
  double fraction; /* how far the poses are from the tick before towards this one */
  int32_t entities, appeared, gone, events;
} molen_frame;

/* Adds a field to every later frame: one number or boolean of each entity, such as "health.hp" or
 * "body.vel[1]". A boolean is 0 or 1, and the value is NaN for an entity that lacks the field. */
molen_status molen_add_field(molen_game game, const char *path, int32_t *field);

/* Takes a new frame, from which the calls below copy. It lists the entities that have appeared or
 * gone, and the events, since the frame before. After a fault it shows the last good tick, unless
 * the game was only ever driven by molen_step. */
molen_status molen_read_frame(molen_game game, molen_frame *frame);

/* Capacity counts elements. The first three are in creation order, with one for each entity. */
molen_status molen_copy_entities(molen_game game, molen_entity *entities, size_t capacity);
molen_status molen_copy_poses(molen_game game, molen_pose *poses, size_t capacity);
molen_status molen_copy_field(molen_game game, int32_t field, double *values, size_t capacity);
molen_status molen_copy_appeared(molen_game game, molen_entity *entities, size_t capacity);
molen_status molen_copy_gone(molen_game game, molen_entity *entities, size_t capacity);
molen_status molen_copy_events(molen_game game, molen_event *events, size_t capacity);

/* Finds the entity of the frame that has an id, such as "player". It gives 0 if there is none. */
molen_status molen_find(molen_game game, const char *id, molen_entity *entity);

/* ---- Text ----
 *
 * Each of these sets *length, unless that is NULL, to the bytes of the text without the final zero.
 * It does so also with MOLEN_SHORT_BUFFER, so a capacity of 0 asks for the length. */

molen_status molen_entity_id(molen_game game, molen_entity entity, char *text, size_t capacity, size_t *length);

/* A component of an entity of the frame, or a part of one, as it is now: "renderable" or "label.text".
 * With "" it is all of them. The first gives JSON, and the second a string's own text. What the
 * entity lacks is empty. */
molen_status molen_entity_json(molen_game game, molen_entity entity, const char *path, char *text, size_t capacity, size_t *length);
molen_status molen_entity_text(molen_game game, molen_entity entity, const char *path, char *text, size_t capacity, size_t *length);

/* The type and the payload of one of the frame's events. The payload is JSON, or empty. */
molen_status molen_event_type(molen_game game, int32_t index, char *text, size_t capacity, size_t *length);
molen_status molen_event_payload(molen_game game, int32_t index, char *text, size_t capacity, size_t *length);

/* The source of a player's commands: in a match its seat, such as "p2". */
molen_status molen_seat(molen_game game, int32_t player, char *text, size_t capacity, size_t *length);

/* Takes the lines that scripts have logged, and the warnings, since the last call. */
molen_status molen_take_log(molen_game game, char *text, size_t capacity, size_t *length);

/* ---- The scene's hud ---- */

typedef struct molen_hud {
  int64_t version; /* grows whenever the hud shows something else; 0 if there is none */
  int32_t parts, controls;
} molen_hud;

typedef struct molen_hud_part {
  molen_entity entity; /* the one that the part floats over, or 0 */
  double above;        /* how far up the screen from that entity, in the world's units */
  double fill;         /* of its bar, from 0 to 1; -1 if it has none */
} molen_hud_part;

/* Adds the hud, as this machine's players see it, to every later frame. The calls below read it
 * from the last frame. */
molen_status molen_add_hud(molen_game game);
molen_status molen_read_hud(molen_game game, molen_hud *hud);
molen_status molen_copy_hud_parts(molen_game game, molen_hud_part *parts, size_t capacity);

/* One line of plain text, by its name:
 *   with the index of a part: "part.name", "part.at", "part.label", "part.text", "part.color", "part.mark"
 *   with the index of a control: "control.keys", "control.does"
 *   with index 0: "title", "goal", "ending.name", "ending.result", "ending.text", "ending.detail"
 * The result is "win", "lose" or "over", and empty until the game has ended. */
molen_status molen_hud_text(molen_game game, const char *name, int32_t index, char *text, size_t capacity, size_t *length);

/* ---- The joints of figures ---- */

/* A joint is relative to its entity's pose, and is blended between the same two ticks. */
typedef struct molen_joint {
  float position[3], rotation[4];
} molen_joint;

/* Adds joints to every later frame. */
molen_status molen_add_joints(molen_game game);

/* Copies the joints of one entity of the last frame: 22 for a person, 27 for an animal, and otherwise none.
 * It sets *count, unless that is NULL, also with MOLEN_SHORT_BUFFER. */
molen_status molen_copy_joints(molen_game game, molen_entity entity, molen_joint *joints, size_t capacity, size_t *count);

/* The name of one joint, such as "hand.l". */
molen_status molen_joint_name(molen_game game, molen_entity entity, int32_t index, char *text, size_t capacity, size_t *length);

/* ---- State ---- */

/* The state hash, as "molen sim run --hash" prints it. A game that has faulted has none. */
#define MOLEN_HASH_SIZE 72
molen_status molen_hash(molen_game game, char *text, size_t capacity, size_t *length);

/* Saves or loads the whole state as a keyframe, which is JSON. Only an offline game can load. In a
 * match, the save is of the last confirmed tick, and a new match can start from it with the
 * option "save". */
molen_status molen_save(molen_game game, char *text, size_t capacity, size_t *length);
molen_status molen_load(molen_game game, const void *data, size_t size);

/* Records an offline game from now on, into a file for "molen replay". NULL finishes the recording. */
molen_status molen_record(molen_game game, const char *path);

#ifdef __cplusplus
}
#endif

#endif
