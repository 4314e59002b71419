/* Plays a fixture through libmolen, and answers each line with a number. See peers.go. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "molen.h"

double allocations(void); /* from bench/library */

enum { CAPACITY = 8192 };
static molen_game game;
static int32_t fields[2];

static void check(molen_status status) {
  if (status != MOLEN_OK) {
    fprintf(stderr, "%s\n", molen_last_error());
    exit(1);
  }
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

static void read_frame(void) {
  static molen_entity entities[CAPACITY];
  static molen_pose poses[CAPACITY];
  static double values[2][CAPACITY];
  molen_frame frame;
  check(molen_read_frame(game, &frame));
  check(molen_copy_entities(game, entities, CAPACITY));
  check(molen_copy_poses(game, poses, CAPACITY));
  for (int i = 0; i < 2; i++) check(molen_copy_field(game, fields[i], values[i], CAPACITY));
}

static double answer(const char *request, int n) {
  double start = nanoseconds();
  if (strcmp(request, "step") == 0) {
    check(molen_step(game, 1));
  } else if (strcmp(request, "fields") == 0) {
    check(molen_add_field(game, "kinematicBody.vel[0]", &fields[0]));
    check(molen_add_field(game, "collider.radius", &fields[1]));
    check(molen_advance(game, 0.5 / 30, 1, NULL)); /* so that frames lie between two ticks */
  } else if (strcmp(request, "play") == 0) {
    check(molen_advance(game, 1.0 / 30, 1, NULL));
    read_frame();
  } else if (strcmp(request, "allocations") == 0) {
    double before = allocations();
    for (int i = 0; i < n; i++) read_frame();
    return allocations() - before;
  } else { /* the hash's first n digits */
    char hash[MOLEN_HASH_SIZE];
    check(molen_hash(game, hash, sizeof hash, NULL));
    hash[strlen("sha256:") + n] = '\0';
    return (double)strtoull(hash + strlen("sha256:"), NULL, 16);
  }
  return nanoseconds() - start;
}

int main(int argc, char **argv) {
  char request[16];
  int n;
  if (argc != 2) return 2;
  check(molen_open(argv[1], NULL, &game));
  while (scanf("%15s %d", request, &n) == 2) {
    if (strcmp(request, "step") == 0 || strcmp(request, "play") == 0) answer(request, n); /* refills the caches */
    printf("%.0f\n", answer(request, n));
    fflush(stdout);
  }
  return 0;
}
