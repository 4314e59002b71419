/* The shim keeps Go and the host program from harming each other. It runs around Go's start-up and
 * around every call, and has three jobs.
 *
 * Floats. Engines often set flush-to-zero, which would change a simulation's results. Each call runs
 * in the default mode, and so does the start-up, since Go's threads inherit their mode from it.
 *
 * Signals, on Linux. The collectors of .NET and Mono stop threads with SIGPWR, SIGXCPU and real-time
 * signals. Go's start-up adds SA_ONSTACK to their handlers, which then crash (golang/go#78883), so
 * their flags are put back. Those handlers must then never run on a Go stack, and a thread that is
 * stopped in Go can hold a lock that others wait for. So the signals are blocked during each call,
 * and for good on Go's own threads.
 *
 * Unloading, on Windows. Go's threads cannot be stopped, so the DLL is pinned. On Linux the linker
 * marks the library to the same effect.
 *
 * The build tag molen_noshim leaves all this out, so that tests can show what it prevents.
 */
#include "shim.h"

#ifdef MOLEN_NO_SHIM

void molen_enter(molen_host_state *host) { (void)host; }
void molen_leave(const molen_host_state *host) { (void)host; }

#else

#if defined(__x86_64__)

static void set_float_mode(const molen_float_mode *mode) {
  uint32_t mxcsr = (uint32_t)*mode;
  __asm__ volatile("ldmxcsr %0" : : "m"(mxcsr));
}

static void reset_float_mode(molen_float_mode *saved) {
  const molen_float_mode nearest_with_no_traps = 0x1f80;
  uint32_t mxcsr;
  __asm__ volatile("stmxcsr %0" : "=m"(mxcsr));
  *saved = mxcsr;
  set_float_mode(&nearest_with_no_traps);
}

#elif defined(__aarch64__)

static void set_float_mode(const molen_float_mode *mode) { __asm__ volatile("msr fpcr, %0" : : "r"(*mode)); }

static void reset_float_mode(molen_float_mode *saved) {
  const molen_float_mode nearest_with_no_traps = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(*saved));
  set_float_mode(&nearest_with_no_traps);
}

#else

static void set_float_mode(const molen_float_mode *mode) { fesetenv(mode); }

static void reset_float_mode(molen_float_mode *saved) {
  fegetenv(saved);
  fesetenv(FE_DFL_ENV);
}

#endif

#ifdef __linux__

#include <pthread.h>

static sigset_t collector_signals;
static struct sigaction handlers_at_load[NSIG];

static void note_handlers(void) {
  sigemptyset(&collector_signals);
  for (int number = 1; number < NSIG; number++) {
    if (number == SIGPWR || number == SIGXCPU || number >= SIGRTMIN) {
      sigaddset(&collector_signals, number);
      sigaction(number, NULL, &handlers_at_load[number]);
    }
  }
}

/* Leaves alone a handler that another thread has installed meanwhile. */
static void restore_handler_flags(void) {
  for (int number = 1; number < NSIG; number++) {
    const struct sigaction *before = &handlers_at_load[number];
    struct sigaction now;
    if (sigismember(&collector_signals, number) == 1 && sigaction(number, NULL, &now) == 0 &&
        now.sa_handler == before->sa_handler && (now.sa_flags & ~before->sa_flags & SA_ONSTACK) != 0) {
      sigaction(number, before, NULL);
    }
  }
}

#endif

void molen_enter(molen_host_state *host) {
  reset_float_mode(&host->float_mode);
#ifdef __linux__
  pthread_sigmask(SIG_BLOCK, &collector_signals, &host->blocked);
#endif
}

void molen_leave(const molen_host_state *host) {
  set_float_mode(&host->float_mode);
#ifdef __linux__
  pthread_sigmask(SIG_SETMASK, &host->blocked, NULL);
#endif
}

#ifdef _WIN32

#include <windows.h>

/* A new thread on Windows starts in the default mode, so Go's start-up needs nothing else. */
__attribute__((constructor)) static void pin_library(void) {
  static const WCHAR inside_library = 0;
  HMODULE library;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, &inside_library, &library);
}

#else

static molen_host_state loading_thread;

/* Go starts in a constructor with no priority, whose object is linked before this one. */
__attribute__((constructor(101))) static void before_go_starts(void) {
#ifdef __linux__
  note_handlers();
#endif
  molen_enter(&loading_thread);
}

__attribute__((constructor)) static void after_go_starts(void) {
#ifdef __linux__
  restore_handler_flags();
#endif
  molen_leave(&loading_thread);
}

#endif
#endif
