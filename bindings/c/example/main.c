/* Runs a scene, a project's folder, a bundle or a fixture for some ticks, and prints its state hash.
 *
 *     cc main.c -I include -L lib -lmolen -Wl,-rpath,"$PWD/lib" -o example
 *     ./example SCENE TICKS
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "molen.h"

static void check(molen_status status) {
  if (status != MOLEN_OK) {
    fprintf(stderr, "%s\n", molen_last_error());
    exit(1);
  }
}

/* Returns -1 for anything but a whole number that is not negative. */
static long long parse_ticks(const char *text) {
  char *end;
  errno = 0;
  long long ticks = strtoll(text, &end, 10);
  return errno != 0 || end == text || *end != '\0' || ticks < 0 ? -1 : ticks;
}

int main(int argc, char **argv) {
  long long ticks = argc == 3 ? parse_ticks(argv[2]) : -1;
  if (ticks < 0) {
    fprintf(stderr, "usage: example SCENE TICKS\n");
    return 2;
  }
  if (molen_abi_version() != MOLEN_ABI_VERSION) {
    fprintf(stderr, "molen %s does not match the molen.h that this program was built with\n", molen_version());
    return 1;
  }

  molen_game game;
  char hash[MOLEN_HASH_SIZE];
  check(molen_open(argv[1], NULL, &game));
  check(molen_step(game, ticks));
  check(molen_hash(game, hash, sizeof hash, NULL));
  check(molen_close(game));
  printf("hash: %s\n", hash);
  return 0;
}
