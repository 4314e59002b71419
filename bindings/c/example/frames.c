/* Plays a second of the duel sample with a key held, as an engine's frame loop would, and prints
 * where the fighter is in each frame. Build it as main.c, and give it the sample's folder. */
#include <stdio.h>
#include <stdlib.h>

#include "molen.h"

enum { CAPACITY = 1024 };
static molen_entity entities[CAPACITY];
static molen_pose poses[CAPACITY];
static double health[CAPACITY];

static void check(molen_status status) {
  if (status != MOLEN_OK) {
    fprintf(stderr, "%s\n", molen_last_error());
    exit(1);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: frames samples/duel\n");
    return 2;
  }
  molen_game game;
  int32_t hp;
  check(molen_open(argv[1], NULL, &game));
  check(molen_add_field(game, "health.hp", &hp));
  check(molen_key(game, 0, "KeyD", 1));

  for (int n = 0; n < 60; n++) {
    molen_frame frame;
    molen_entity fighter;
    check(molen_advance(game, 1.0 / 60, 8, NULL));
    check(molen_read_frame(game, &frame));
    check(molen_copy_entities(game, entities, CAPACITY));
    check(molen_copy_poses(game, poses, CAPACITY));
    check(molen_copy_field(game, hp, health, CAPACITY));
    check(molen_find(game, "fighter:player", &fighter));
    for (int i = 0; i < frame.entities; i++) {
      if (entities[i] == fighter) printf("x %.2f, health %.0f\n", poses[i].position[0], health[i]);
    }
  }
  check(molen_close(game));
  return 0;
}
