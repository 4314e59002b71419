/* The functions of molen.h. Each calls the Go export of its name, inside the shim. */
#include "_cgo_export.h"

#define FUNCTION(name, parameters, arguments)         \
  MOLEN_EXPORT molen_status molen_##name parameters { \
    molen_host_state host;                            \
    molen_enter(&host);                               \
    molen_status status = molen_go_##name arguments;  \
    molen_leave(&host);                               \
    return status;                                    \
  }

/* An empty buffer may have any address: in Rust it is 1, 4 or 8. Go aborts if it holds one like that. */
#define BUFFER(start, capacity) ((capacity) > 0 ? (start) : NULL)
#define DATA(start, size) ((size) > 0 || (start) == NULL ? (start) : (const void *)"")

MOLEN_EXPORT int32_t molen_abi_version(void) { return MOLEN_ABI_VERSION; }

MOLEN_EXPORT const char *molen_version(void) {
  molen_host_state host;
  molen_enter(&host);
  const char *version = molen_go_version();
  molen_leave(&host);
  return version;
}

FUNCTION(open, (const char *path, const char *options, molen_game *game), (path, options, game))
FUNCTION(open_memory, (const void *data, size_t size, const char *options, molen_game *game),
         (DATA(data, size), size, options, game))
FUNCTION(close, (molen_game game), (game))
FUNCTION(close_all, (void), ())
FUNCTION(key, (molen_game game, int32_t player, const char *code, int32_t down), (game, player, code, down))
FUNCTION(axis, (molen_game game, int32_t player, const char *device, int32_t index, int32_t axis, double position),
         (game, player, device, index, axis, position))
FUNCTION(button, (molen_game game, int32_t player, const char *device, int32_t index, int32_t button, double pressure),
         (game, player, device, index, button, pressure))
FUNCTION(release_all, (molen_game game), (game))
FUNCTION(point, (molen_game game, int32_t player, const char *button, const molen_pointer *pointer),
         (game, player, button, pointer))
FUNCTION(command, (molen_game game, int32_t player, const char *type, const char *payload), (game, player, type, payload))
FUNCTION(advance, (molen_game game, double seconds, int32_t max_ticks, molen_progress *progress),
         (game, seconds, max_ticks, progress))
FUNCTION(step, (molen_game game, int64_t ticks), (game, ticks))
FUNCTION(add_field, (molen_game game, const char *path, int32_t *field), (game, path, field))
FUNCTION(read_frame, (molen_game game, molen_frame *frame), (game, frame))
FUNCTION(copy_entities, (molen_game game, molen_entity *entities, size_t capacity), (game, BUFFER(entities, capacity), capacity))
FUNCTION(copy_poses, (molen_game game, molen_pose *poses, size_t capacity), (game, BUFFER(poses, capacity), capacity))
FUNCTION(copy_field, (molen_game game, int32_t field, double *values, size_t capacity),
         (game, field, BUFFER(values, capacity), capacity))
FUNCTION(copy_appeared, (molen_game game, molen_entity *entities, size_t capacity), (game, BUFFER(entities, capacity), capacity))
FUNCTION(copy_gone, (molen_game game, molen_entity *entities, size_t capacity), (game, BUFFER(entities, capacity), capacity))
FUNCTION(copy_events, (molen_game game, molen_event *events, size_t capacity), (game, BUFFER(events, capacity), capacity))
FUNCTION(find, (molen_game game, const char *id, molen_entity *entity), (game, id, entity))
FUNCTION(entity_id, (molen_game game, molen_entity entity, char *text, size_t capacity, size_t *length),
         (game, entity, BUFFER(text, capacity), capacity, length))
FUNCTION(entity_json, (molen_game game, molen_entity entity, const char *path, char *text, size_t capacity, size_t *length),
         (game, entity, path, BUFFER(text, capacity), capacity, length))
FUNCTION(entity_text, (molen_game game, molen_entity entity, const char *path, char *text, size_t capacity, size_t *length),
         (game, entity, path, BUFFER(text, capacity), capacity, length))
FUNCTION(event_type, (molen_game game, int32_t index, char *text, size_t capacity, size_t *length),
         (game, index, BUFFER(text, capacity), capacity, length))
FUNCTION(event_payload, (molen_game game, int32_t index, char *text, size_t capacity, size_t *length),
         (game, index, BUFFER(text, capacity), capacity, length))
FUNCTION(add_hud, (molen_game game), (game))
FUNCTION(read_hud, (molen_game game, molen_hud *hud), (game, hud))
FUNCTION(copy_hud_parts, (molen_game game, molen_hud_part *parts, size_t capacity), (game, BUFFER(parts, capacity), capacity))
FUNCTION(hud_text, (molen_game game, const char *name, int32_t index, char *text, size_t capacity, size_t *length),
         (game, name, index, BUFFER(text, capacity), capacity, length))
FUNCTION(add_joints, (molen_game game), (game))
FUNCTION(copy_joints, (molen_game game, molen_entity entity, molen_joint *joints, size_t capacity, size_t *count),
         (game, entity, BUFFER(joints, capacity), capacity, count))
FUNCTION(joint_name, (molen_game game, molen_entity entity, int32_t index, char *text, size_t capacity, size_t *length),
         (game, entity, index, BUFFER(text, capacity), capacity, length))
FUNCTION(seat, (molen_game game, int32_t player, char *text, size_t capacity, size_t *length),
         (game, player, BUFFER(text, capacity), capacity, length))
FUNCTION(take_log, (molen_game game, char *text, size_t capacity, size_t *length),
         (game, BUFFER(text, capacity), capacity, length))
FUNCTION(hash, (molen_game game, char *text, size_t capacity, size_t *length), (game, BUFFER(text, capacity), capacity, length))
FUNCTION(save, (molen_game game, char *text, size_t capacity, size_t *length), (game, BUFFER(text, capacity), capacity, length))
FUNCTION(load, (molen_game game, const void *data, size_t size), (game, DATA(data, size), size))
FUNCTION(record, (molen_game game, const char *path), (game, path))
