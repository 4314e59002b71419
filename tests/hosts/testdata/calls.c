/* Calls every function of molen.h, rightly and wrongly. It runs in a folder that has scène.json,
 * takes the address of a relay, and prints the hash at which its recording, run.mrec, ends. */
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "molen.h"

#define SCENE "sc\xc3\xa8ne.json"
#define NOT_UTF8 "a\xff"

static atomic_int failures;

static void check(int line, const char *what, int holds) {
  if (!holds) {
    printf("calls.c:%d: %s; the last error is: %s\n", line, what, molen_last_error());
    if (++failures == 20) exit(1);
  }
}

#define CHECK(condition) check(__LINE__, #condition, condition)
#define OK(call) CHECK((call) == MOLEN_OK)
#define FAILS(status, words, call) CHECK((call) == (status) && strstr(molen_last_error(), words) != NULL)
#define BAD(words, call) FAILS(MOLEN_BAD_ARGUMENT, words, call)
#define SHORT(call) FAILS(MOLEN_SHORT_BUFFER, "has room for", call)
#define TEXT(want, call) CHECK((call) == MOLEN_OK && strcmp(text, want) == 0 && length == strlen(want))
#define INTO text, sizeof text, &length

static char text[1 << 16], save[1 << 16];
static size_t length;
static molen_frame frame;
static molen_progress progress;
static molen_entity entities[2];
static molen_pose poses[2];
static molen_event events[2];
static double values[2];
static int32_t field;
static molen_hud hud;
static const molen_pointer click = {.width = 100, .height = 100, .pressed = {80, 50}, .released = {80, 50}};

static molen_game open_scene(const char *options) {
  molen_game game = 0;
  OK(molen_open(SCENE, options, &game));
  return game;
}

static void every_call_refuses(molen_game game) {
#define GONE(call) FAILS(MOLEN_BAD_HANDLE, "no open game", call)
  GONE(molen_close(game));
  GONE(molen_key(game, 0, "KeyD", 1));
  GONE(molen_axis(game, 0, NULL, 0, 0, 1));
  GONE(molen_button(game, 0, NULL, 0, 0, 1));
  GONE(molen_release_all(game));
  GONE(molen_point(game, 0, "left", &click));
  GONE(molen_command(game, 0, "drop", NULL));
  GONE(molen_advance(game, 1, 1, NULL));
  GONE(molen_step(game, 1));
  GONE(molen_add_field(game, "walker.speed", &field));
  GONE(molen_read_frame(game, &frame));
  GONE(molen_copy_entities(game, entities, 2));
  GONE(molen_copy_poses(game, poses, 2));
  GONE(molen_copy_field(game, 0, values, 2));
  GONE(molen_copy_appeared(game, entities, 2));
  GONE(molen_copy_gone(game, entities, 2));
  GONE(molen_copy_events(game, events, 2));
  GONE(molen_find(game, "hero", entities));
  GONE(molen_entity_id(game, 1, INTO));
  GONE(molen_entity_json(game, 1, "", INTO));
  GONE(molen_entity_text(game, 1, "", INTO));
  GONE(molen_event_type(game, 0, INTO));
  GONE(molen_event_payload(game, 0, INTO));
  GONE(molen_add_joints(game));
  GONE(molen_copy_joints(game, 1, NULL, 0, NULL));
  GONE(molen_joint_name(game, 1, 0, INTO));
  GONE(molen_add_hud(game));
  GONE(molen_read_hud(game, &hud));
  GONE(molen_copy_hud_parts(game, NULL, 0));
  GONE(molen_hud_text(game, "goal", 0, INTO));
  GONE(molen_seat(game, 0, INTO));
  GONE(molen_take_log(game, INTO));
  GONE(molen_hash(game, INTO));
  GONE(molen_save(game, INTO));
  GONE(molen_load(game, "{}", 2));
  GONE(molen_record(game, NULL));
}

static void handles(void) {
  molen_game closed = open_scene(NULL), other = open_scene("{}");
  OK(molen_close(closed));
  every_call_refuses(closed);
  every_call_refuses(0);
  every_call_refuses(UINT64_MAX);
  OK(molen_step(other, 1));
  OK(molen_close_all());
  CHECK(open_scene(NULL) > other);
  every_call_refuses(other);
}

static void opening(void) {
  static const char empty[] = "{\"format\": \"molen/scene@3\", \"name\": \"empty\"}";
  molen_game game = 0;
  BAD("path is NULL", molen_open(NULL, NULL, &game));
  BAD("game is NULL", molen_open(SCENE, NULL, NULL));
  BAD("path is not UTF-8", molen_open(NOT_UTF8, NULL, &game));
  BAD("options is not UTF-8", molen_open(SCENE, NOT_UTF8, &game));
  BAD("options", molen_open(SCENE, "{", &game));
  BAD("players", molen_open(SCENE, "{\"player\": 2}", &game));
  FAILS(MOLEN_FAILED, "absent.json", molen_open("absent.json", NULL, &game));
  BAD("data is NULL", molen_open_memory(NULL, 1, NULL, &game));
  BAD("game is NULL", molen_open_memory(empty, sizeof empty - 1, NULL, NULL));
  BAD("2 GiB", molen_open_memory(empty, SIZE_MAX, NULL, &game));
  FAILS(MOLEN_FAILED, "scene.json", molen_open_memory(empty, 9, NULL, &game));
  FAILS(MOLEN_FAILED, "expected a bundle", molen_open_memory("PK\3\4", 4, NULL, &game));
  CHECK(game == 0);
  OK(molen_open_memory(empty, sizeof empty - 1, NULL, &game));
  OK(molen_read_frame(game, &frame));
  OK(molen_copy_poses(game, NULL, 0));
}

static void bad_input_changes_nothing(void) {
  molen_game game = open_scene(NULL), untouched = open_scene(NULL);
  molen_pointer flat = click;
  flat.height = 0;
  BAD("no player 1", molen_key(game, 1, "KeyD", 1));
  BAD("no player -1", molen_axis(game, -1, NULL, 0, 0, 1));
  BAD("no player 1", molen_button(game, 1, NULL, 0, 0, 1));
  BAD("no player 1", molen_point(game, 1, "left", &click));
  BAD("no player 1", molen_command(game, 1, "drop", NULL));
  BAD("no player 1", molen_seat(game, 1, INTO));
  BAD("code is NULL", molen_key(game, 0, NULL, 1));
  BAD("code is not UTF-8", molen_key(game, 0, NOT_UTF8, 1));
  BAD("device is not UTF-8", molen_axis(game, 0, NOT_UTF8, 0, 0, 1));
  BAD("count from 0", molen_axis(game, 0, NULL, -1, 0, 1));
  BAD("count from 0", molen_button(game, 0, NULL, 0, -1, 1));
  BAD("finite", molen_axis(game, 0, NULL, 0, 0, NAN));
  BAD("finite", molen_button(game, 0, NULL, 0, 0, INFINITY));
  BAD("button is NULL", molen_point(game, 0, NULL, &click));
  BAD("fourth", molen_point(game, 0, "fourth", &click));
  BAD("pointer is NULL", molen_point(game, 0, "left", NULL));
  BAD("expected", molen_point(game, 0, "left", &flat));
  BAD("type is NULL", molen_command(game, 0, NULL, NULL));
  BAD("type is not UTF-8", molen_command(game, 0, NOT_UTF8, NULL));
  BAD("payload", molen_command(game, 0, "move", "{"));
  FAILS(MOLEN_REJECTED, "dance", molen_command(game, 0, "dance", NULL));
  BAD("seconds", molen_advance(game, NAN, 1, NULL));
  BAD("seconds", molen_advance(game, -1, 1, NULL));
  BAD("seconds", molen_advance(game, INFINITY, 1, NULL));
  BAD("0 ticks", molen_advance(game, 1, 0, NULL));
  BAD("-1 ticks", molen_step(game, -1));
  BAD("data is NULL", molen_load(game, NULL, 0));
  FAILS(MOLEN_FAILED, "keyframe", molen_load(game, "{}", 2));
  BAD("path is not UTF-8", molen_record(game, NOT_UTF8));
  BAD("empty", molen_record(game, ""));
  FAILS(MOLEN_FAILED, "not a recording", molen_record(game, SCENE));
  FAILS(MOLEN_FAILED, "run.mrec", molen_record(game, SCENE "/run.mrec"));

  char hash[MOLEN_HASH_SIZE];
  OK(molen_step(game, 3));
  OK(molen_step(untouched, 3));
  OK(molen_hash(untouched, hash, sizeof hash, NULL));
  TEXT(hash, molen_hash(game, INTO));
}

static void joints_of_a_figure(void) {
  static const char scene[] =
      "{\"format\": \"molen/scene@3\", \"name\": \"figure\", \"entities\": [{\"id\": \"ann\", \"components\": "
      "{\"transform\": {\"pos\": [5, 0, 0]}, \"figure\": {\"preset\": \"human.adult\", \"height\": 2}}}]}";
  molen_game game = 0;
  molen_entity ann = 0;
  molen_joint joints[22];
  size_t count = 0;
  OK(molen_open_memory(scene, sizeof scene - 1, NULL, &game));
  OK(molen_add_joints(game));
  OK(molen_read_frame(game, &frame));
  OK(molen_find(game, "ann", &ann));
  SHORT(molen_copy_joints(game, ann, NULL, 0, &count));
  CHECK(count == 22);
  BAD("joints is NULL", molen_copy_joints(game, ann, NULL, 22, NULL));
  FAILS(MOLEN_BAD_HANDLE, "no entity", molen_copy_joints(game, 0, joints, 22, NULL));
  OK(molen_copy_joints(game, ann, joints, 22, NULL));
  CHECK(joints[1].position[1] > 0.98 && joints[1].position[1] < 1.02 && joints[0].rotation[3] == 1);
  TEXT("hips", molen_joint_name(game, ann, 1, INTO));
  BAD("no joint 22", molen_joint_name(game, ann, 22, INTO));
  OK(molen_close(game));
}

static void first_frame(void) {
  molen_game game = open_scene(NULL);
  molen_entity hero = 0;
  BAD("path is NULL", molen_add_field(game, NULL, &field));
  BAD("field is NULL", molen_add_field(game, "walker.speed", NULL));
  BAD("whole component", molen_add_field(game, "walker", &field));
  BAD("no field 0", molen_copy_field(game, 0, values, 2));
  OK(molen_add_field(game, "transform.pos[2]", &field));
  OK(molen_copy_field(game, field, NULL, 0)); /* no frame has been read */
  OK(molen_add_hud(game));
  BAD("hud is NULL", molen_read_hud(game, NULL));
  OK(molen_read_hud(game, &hud));
  CHECK(hud.version == 0 && hud.parts == 0);
  BAD("did you mean", molen_hud_text(game, "goals", 0, INTO));
  BAD("at index 0", molen_hud_text(game, "part.text", 0, INTO));
  BAD("frame is NULL", molen_read_frame(game, NULL));
  OK(molen_read_frame(game, &frame));
  CHECK(frame.tick == 0 && frame.entities == 2 && frame.appeared == 2 && frame.gone == 0 && frame.events == 0);

  entities[0] = 7;
  SHORT(molen_copy_entities(game, entities, 1));
  SHORT(molen_copy_appeared(game, entities, 1));
  SHORT(molen_copy_poses(game, NULL, 0));
  SHORT(molen_copy_field(game, field, values, 1));
  CHECK(entities[0] == 7);
  BAD("entities is NULL", molen_copy_entities(game, NULL, 2));
  BAD("entities is NULL", molen_copy_appeared(game, NULL, 2));
  BAD("entities is NULL", molen_copy_gone(game, NULL, 2));
  BAD("poses is NULL", molen_copy_poses(game, NULL, 2));
  BAD("values is NULL", molen_copy_field(game, field, NULL, 2));
  BAD("events is NULL", molen_copy_events(game, NULL, 2));
  BAD("no field -1", molen_copy_field(game, -1, values, 2));

  OK(molen_copy_entities(game, entities, SIZE_MAX));
  OK(molen_copy_poses(game, poses, 2));
  OK(molen_copy_field(game, field, values, 2));
  CHECK(poses[0].position[2] == 2 && poses[1].position[0] == 5 && poses[1].rotation[3] == 1 && poses[1].flags == MOLEN_PLACED);
  CHECK(values[0] == 2 && values[1] == 0);
  BAD("id is NULL", molen_find(game, NULL, &hero));
  BAD("entity is NULL", molen_find(game, "hero", NULL));
  CHECK(molen_find(game, "nobody", &hero) == MOLEN_OK && hero == 0);
  CHECK(molen_find(game, "hero", &hero) == MOLEN_OK && hero == entities[0]);

  TEXT("coin", molen_entity_id(game, entities[1], INTO));
  TEXT("\"Zo\xc3\xab\"", molen_entity_json(game, hero, "walker.name", INTO));
  TEXT("Zo\xc3\xab", molen_entity_text(game, hero, "walker.name", INTO));
  TEXT("", molen_entity_json(game, entities[1], "walker", INTO));
  TEXT("player", molen_seat(game, 0, INTO));
  FAILS(MOLEN_BAD_HANDLE, "no entity 0", molen_entity_id(game, 0, INTO));
  FAILS(MOLEN_BAD_HANDLE, "no entity", molen_entity_json(game, UINT64_MAX, "", INTO));
  FAILS(MOLEN_BAD_HANDLE, "no entity", molen_entity_text(game, hero + 100, "", INTO));
  BAD("path is NULL", molen_entity_json(game, hero, NULL, INTO));
  BAD("a..b", molen_entity_text(game, hero, "a..b", INTO));
  BAD("no event 0", molen_event_type(game, 0, INTO));
  BAD("no event -1", molen_event_payload(game, -1, INTO));

  strcpy(text, "kept");
  BAD("text is NULL", molen_entity_id(game, hero, NULL, 8, NULL));
  SHORT(molen_entity_id(game, hero, text, 4, &length)); /* which leaves no room for the zero */
  CHECK(length == 4 && strcmp(text, "kept") == 0);
  SHORT(molen_hash(game, NULL, 0, &length));
  CHECK(length + 1 == MOLEN_HASH_SIZE);
}

static float hero_x_after(molen_game game, int64_t ticks) {
  OK(molen_step(game, ticks));
  OK(molen_read_frame(game, &frame));
  OK(molen_copy_poses(game, poses, 2));
  return poses[0].position[0];
}

/* A command runs in the second tick after it is given. */
static void playing(void) {
  molen_game game = open_scene("{\"events\": [\"dropped\"]}");
  molen_entity hero, coin;
  OK(molen_record(game, "run.mrec"));
  BAD("already", molen_record(game, "run.mrec"));
  OK(molen_key(game, 0, "KeyD", 1));
  CHECK(hero_x_after(game, 4) == 3);
  OK(molen_release_all(game));
  CHECK(hero_x_after(game, 4) == 4);
  OK(molen_point(game, 0, "left", &click));
  CHECK(hero_x_after(game, 2) == 3);
  OK(molen_axis(game, 0, "pad", 0, 0, 1));
  CHECK(hero_x_after(game, 2) == 4);

  OK(molen_advance(game, 1.0 / 30, 8, &progress));
  CHECK(progress.tick == 13 && progress.tick_rate == 30 && progress.flags == (MOLEN_READY | MOLEN_PLAYING));
  OK(molen_advance(game, 1.5 / 30, 8, NULL));
  CHECK(molen_read_frame(game, &frame) == MOLEN_OK && molen_copy_poses(game, poses, 2) == MOLEN_OK);
  CHECK(frame.tick == 14 && frame.fraction > 0.49 && frame.fraction < 0.51 && poses[0].position[0] > 5.49 && poses[0].position[0] < 5.51);
  CHECK(molen_advance(game, 1e300, 2, &progress) == MOLEN_OK && progress.tick == 16);

  OK(molen_find(game, "hero", &hero));
  OK(molen_find(game, "coin", &coin));
  OK(molen_button(game, 0, NULL, 0, 0, 1));
  hero_x_after(game, 2);
  CHECK(frame.entities == 1 && frame.gone == 1 && frame.events == 1);
  SHORT(molen_copy_gone(game, entities, 0));
  SHORT(molen_copy_events(game, events, 0));
  CHECK(molen_copy_gone(game, entities, 1) == MOLEN_OK && entities[0] == coin);
  OK(molen_copy_events(game, events, 1));
  CHECK(events[0].tick == 17 && events[0].entity == hero && events[0].status == MOLEN_EVENT_CONFIRMED && events[0].first == 1);
  TEXT("dropped", molen_event_type(game, 0, INTO));
  TEXT("{\"entity\":\"hero\"}", molen_event_payload(game, 0, INTO));
  FAILS(MOLEN_BAD_HANDLE, "no entity", molen_entity_id(game, coin, INTO));
  SHORT(molen_take_log(game, text, 2, NULL));
  CHECK(molen_take_log(game, INTO) == MOLEN_OK && strstr(text, "clink\n") != NULL);
  TEXT("", molen_take_log(game, INTO));

  OK(molen_hash(game, INTO));
  printf("recorded: %s\n", text);
  OK(molen_close(game));
}

static void faulting(void) {
  molen_game game = open_scene(NULL);
  char hash[MOLEN_HASH_SIZE];
  OK(molen_command(game, 0, "move", "{\"dir\": [1, 0]}"));
  OK(molen_step(game, 3));
  OK(molen_hash(game, hash, sizeof hash, NULL));
  SHORT(molen_save(game, save, 10, NULL));
  OK(molen_save(game, save, sizeof save, NULL));
  OK(molen_command(game, 0, "fail", NULL));
  FAILS(MOLEN_FAULTED, "as asked", molen_step(game, 5));
  FAILS(MOLEN_FAULTED, "as asked", molen_advance(game, 0, 1, &progress));
  FAILS(MOLEN_FAULTED, "as asked", molen_hash(game, INTO));
  FAILS(MOLEN_FAULTED, "as asked", molen_save(game, INTO));
  FAILS(MOLEN_FAULTED, "as asked", molen_record(game, "faulted.mrec"));
  CHECK(progress.tick == 4 && molen_read_frame(game, &frame) == MOLEN_OK && frame.tick == 4);
  OK(molen_load(game, save, strlen(save)));
  TEXT(hash, molen_hash(game, INTO));
  CHECK(hero_x_after(game, 5) == 7);
}

static void *step_until_closed(void *game) {
  CHECK(strcmp(molen_last_error(), "") == 0);
  FAILS(MOLEN_BAD_HANDLE, "game", molen_step(*(molen_game *)game, INT64_MAX));
  return NULL;
}

/* Rust gives an empty slice such an address. Go would abort on finding it as a new thread's stack grows. */
static void *use_empty_buffers(void *game) {
  SHORT(molen_save(*(molen_game *)game, (char *)1, 0, NULL));
  FAILS(MOLEN_FAILED, "scene.json", molen_open_memory((void *)1, 0, NULL, game));
  return NULL;
}

static void empty_buffers(void) {
  molen_game game = open_scene(NULL);
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, use_empty_buffers, &game) == 0 && pthread_join(thread, NULL) == 0);
}

static void pause_a_moment(void) { nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL); }

/* It passes whether a thread is stepping, waiting for its turn, or not yet started. */
static void closing_during_calls(void) {
  for (int round = 0; round < 10; round++) {
    molen_game game = open_scene(NULL);
    pthread_t threads[8];
    BAD("frame is NULL", molen_read_frame(game, NULL));
    for (int i = 0; i < 8; i++) CHECK(pthread_create(&threads[i], NULL, step_until_closed, &game) == 0);
    for (int i = 0; i < round; i++) pause_a_moment();
    OK(round % 2 ? molen_close(game) : molen_close_all());
    for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
    CHECK(strstr(molen_last_error(), "frame is NULL") != NULL);
  }
}

static molen_game join(const char *relay, const char *token) {
  snprintf(text, sizeof text, "{\"relay\": \"%s\", \"room\": \"calls\", \"token\": \"%s\", \"end\": 30}", relay, token);
  return open_scene(text);
}

static void in_a_room(const char *relay) {
  molen_game refused = join(relay, "mistyped");
  FAILS(MOLEN_NOT_READY, "terms", molen_hash(refused, INTO));
  FAILS(MOLEN_NOT_READY, "terms", molen_command(refused, 0, "drop", NULL));
  FAILS(MOLEN_NOT_READY, "terms", molen_point(refused, 0, "left", &click));
  BAD("in a match", molen_step(refused, 1));
  BAD("in a match", molen_load(refused, save, strlen(save)));
  BAD("in a match", molen_record(refused, "match.mrec"));
  CHECK(molen_read_frame(refused, &frame) == MOLEN_OK && frame.entities == 0);
  while (molen_advance(refused, 0, 8, NULL) == MOLEN_OK) pause_a_moment();
  FAILS(MOLEN_ENDED, "refused", molen_advance(refused, 0, 8, NULL));

  molen_game peers[2] = {join(relay, "secret"), join(relay, "secret")};
  OK(molen_key(peers[1], 0, "KeyD", 1));
  for (int finished = 0; finished < 2 && failures == 0; pause_a_moment()) {
    finished = 0;
    for (int i = 0; i < 2; i++) {
      OK(molen_advance(peers[i], 0, 8, &progress));
      finished += (progress.flags & MOLEN_FINISHED) != 0;
    }
  }
  char hash[MOLEN_HASH_SIZE];
  CHECK(progress.tick == 30 && progress.confirmed == 30 && progress.end == 30);
  OK(molen_hash(peers[0], hash, sizeof hash, NULL));
  TEXT(hash, molen_hash(peers[1], INTO));
  CHECK(molen_read_frame(peers[0], &frame) == MOLEN_OK && molen_copy_poses(peers[0], poses, 2) == MOLEN_OK);
  CHECK(poses[0].position[0] > 0);
  CHECK(molen_seat(peers[0], 0, INTO) == MOLEN_OK && text[0] == 'p');
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  CHECK(molen_abi_version() == MOLEN_ABI_VERSION && strchr(molen_version(), '.') != NULL);
  handles();
  opening();
  bad_input_changes_nothing();
  first_frame();
  joints_of_a_figure();
  playing();
  faulting();
  empty_buffers();
  closing_during_calls();
  in_a_room(argv[1]);
  OK(molen_close_all());
  return failures > 0;
}
