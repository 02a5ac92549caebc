// Makes a program of Wine's tests of Direct3D 11, which runs the one that is named: a test that
// crashes a device then takes no other with it. `tests.inc` lists them, as Wine queues them.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define STANDALONE
#define DECLSPEC_EXPORT
#define NTSYSAPI
#define debugstr_w wine_dbgstr_w
#define ENABLE_PROCESSED_OUTPUT 1
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 4
#include "wine/test.h"
#undef START_TEST
#define START_TEST(name) static void run_all(void)
#include "d3d11.c"

// What Wine's own ntdll would give them.
int WINAPI __wine_dbg_write(const char* text, unsigned int length) {
  return fwrite(text, 1, length, stdout);
}
const char* __cdecl __wine_dbg_strdup(const char* text) { return strdup(text); }

static void queue(const char* wanted) {
#define ONE(name, queueing) \
  if (strcmp(#name, wanted) == 0) queueing;
#include "tests.inc"
}

static void run_one(void) {
  char** words;
  winetest_get_mainargs(&words);
  use_mt = FALSE;
  queue(words[2]);
  run_queued_tests();
}

const struct test winetest_testlist[] = {{"d3d11", run_one}, {0}};
