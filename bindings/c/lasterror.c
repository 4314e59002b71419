/* Each thread's last error. It is on the heap: Go makes the library's thread-local variables come from
 * the loader's small reserve, where a buffer for a long message would not fit. */
#include <stdlib.h>

#include "shim.h"

#ifdef _WIN32

#include <windows.h>

static DWORD slot;

static void WINAPI free_message(void *message) { free(message); }
__attribute__((constructor)) static void make_slot(void) { slot = FlsAlloc(free_message); }
static char *kept_message(void) { return FlsGetValue(slot); }
static int keep_message(char *message) { return FlsSetValue(slot, message); }

#else

#include <pthread.h>

static pthread_key_t slot;
static int has_slot;

__attribute__((constructor)) static void make_slot(void) { has_slot = pthread_key_create(&slot, free) == 0; }
static char *kept_message(void) { return has_slot ? pthread_getspecific(slot) : NULL; }
static int keep_message(char *message) { return has_slot && pthread_setspecific(slot, message) == 0; }

#endif

void molen_keep_error(char *message) {
  char *before = kept_message();
  free(keep_message(message) ? before : message);
}

MOLEN_EXPORT const char *molen_last_error(void) {
  const char *message = kept_message();
  return message ? message : "";
}
