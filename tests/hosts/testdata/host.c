/* Loads the library as an engine does, and plays a fixture: host MODE FIXTURE TICKS.
 *
 *   floats    with flush-to-zero and rounding upwards, set before loading
 *   signals   on Linux, while another thread sends it the signals of a collector
 */
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "molen.h"

static int failed;

static void check(int holds, const char *problem) {
  if (!holds) {
    printf("%s\n", problem);
    failed = 1;
  }
}

#ifdef _WIN32
#include <windows.h>
static HMODULE library;
static void load(void) { library = LoadLibraryA("molen.dll"); }
static uintptr_t address_of(const char *name) { return (uintptr_t)GetProcAddress(library, name); }
static int stays_loaded(void) { return FreeLibrary(library) && GetModuleHandleA("molen.dll") != NULL; }
#else
#include <dlfcn.h>
static void *library;
static void load(void) { library = dlopen("libmolen.so", RTLD_NOW); }
static uintptr_t address_of(const char *name) { return (uintptr_t)dlsym(library, name); }
static int stays_loaded(void) { return dlclose(library) == 0 && dlopen("libmolen.so", RTLD_NOW | RTLD_NOLOAD) != NULL; }
#endif

#define CALL(function) ((__typeof__(&function))address_of(#function))

static void play(const char *fixture, const char *ticks) {
  molen_game game;
  char hash[MOLEN_HASH_SIZE] = "";
  if (library == NULL || CALL(molen_open)(fixture, NULL, &game) != MOLEN_OK) {
    printf("molen_open failed: %s\n", library ? CALL(molen_last_error)() : "there is no library");
    exit(1);
  }
  check(CALL(molen_step)(game, atoi(ticks)) == MOLEN_OK, "molen_step failed");
  check(CALL(molen_hash)(game, hash, sizeof hash, NULL) == MOLEN_OK, "molen_hash failed");
  check(CALL(molen_close)(game) == MOLEN_OK, "molen_close failed");
  printf("hash: %s\n", hash);
}

#ifdef __x86_64__
static void set_odd_mode(void) { __builtin_ia32_ldmxcsr(0x1f80 | 0x8040 | 0x4000); }
#else
static void set_odd_mode(void) { __builtin_aarch64_set_fpcr(1 << 24 | 1 << 22); }
#endif

static int has_odd_mode(void) {
  volatile double smallest_normal = 0x1p-1022, one = 1;
  return smallest_normal / 2 == 0 && one + 0x1p-60 > 1;
}

static void with_floats(const char *fixture, const char *ticks) {
  set_odd_mode();
  load();
  check(has_odd_mode(), "loading changed the floating-point mode");
  play(fixture, ticks);
  check(has_odd_mode(), "a call changed the floating-point mode");
}

#ifdef __linux__

static pthread_t main_thread;
static uintptr_t main_stack;
static atomic_int handled, handled_elsewhere, done;

static void on_signal(int number) {
  handled++;
  handled_elsewhere += main_stack - (uintptr_t)&number > 1 << 20;
}

static void *send_signals(void *unused) {
  while (!done) {
    pthread_kill(main_thread, SIGPWR);
    nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
  }
  return unused;
}

static void with_signals(const char *fixture, const char *ticks) {
  const int numbers[] = {SIGPWR, SIGXCPU, SIGRTMIN, SIGRTMAX};
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  sigset_t blocked;
  pthread_t sender;
  main_thread = pthread_self();
  main_stack = (uintptr_t)&action;
  for (int i = 0; i < 4; i++) sigaction(numbers[i], &action, NULL);

  load();
  pthread_create(&sender, NULL, send_signals, NULL);
  do play(fixture, ticks);
  while (handled < 3);
  done = 1;
  pthread_join(sender, NULL);

  check(handled_elsewhere == 0, "a handler ran, but not on the thread's own stack");
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  for (int i = 0; i < 4; i++) {
    sigaction(numbers[i], NULL, &action);
    check((action.sa_flags & SA_ONSTACK) == 0, "a handler's flags changed");
    check(!sigismember(&blocked, numbers[i]), "a signal was left blocked");
  }
}

#endif

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  if (strcmp(argv[1], "floats") == 0) with_floats(argv[2], argv[3]);
#ifdef __linux__
  if (strcmp(argv[1], "signals") == 0) with_signals(argv[2], argv[3]);
#endif
  check(stays_loaded(), "the library was unloaded");
  return failed;
}
