/* What the C files of the library share with each other and with Go. */
#ifndef MOLEN_SHIM_H
#define MOLEN_SHIM_H

#include <fenv.h>
#include <signal.h>

#include "molen.h"

#ifdef _WIN32
#define MOLEN_EXPORT __declspec(dllexport)
#define MOLEN_PRIVATE
#else
#define MOLEN_EXPORT __attribute__((visibility("default")))
#define MOLEN_PRIVATE __attribute__((visibility("hidden")))
#endif

/* Go has no const, so its exports take these. */
typedef const char molen_text;
typedef const uint8_t molen_bytes;
typedef const molen_pointer molen_given_pointer;

#if defined(__x86_64__) || defined(__aarch64__)
typedef uint64_t molen_float_mode;
#else
typedef fenv_t molen_float_mode;
#endif

/* What the host had set on a thread before it entered Go. */
typedef struct molen_host_state {
  molen_float_mode float_mode;
#ifdef __linux__
  sigset_t blocked;
#endif
} molen_host_state;

MOLEN_PRIVATE void molen_enter(molen_host_state *host);
MOLEN_PRIVATE void molen_leave(const molen_host_state *host);

/* Takes a message from malloc, for molen_last_error on this thread. */
MOLEN_PRIVATE void molen_keep_error(char *message);

#endif
