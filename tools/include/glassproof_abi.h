// What glassproof.h asks of the shared library. It is plain C, so that a library which one compiler
// built serves any other. Use glassproof.h: these functions may change with any release.
#pragma once

#if defined(GLASSPROOF_EXPORTS) && defined(_WIN32)
#define GLASSPROOF_ABI __declspec(dllexport)
#elif defined(GLASSPROOF_EXPORTS)
#define GLASSPROOF_ABI __attribute__((visibility("default")))
#else
#define GLASSPROOF_ABI
#endif

extern "C" {

// One shader with its inputs, and then what became of it. Text is UTF-8.
struct GlassproofRun;

// A file that is not found from the working folder is looked for beside `caller`.
GLASSPROOF_ABI GlassproofRun* glassproof_open(const char* file, const char* caller);
GLASSPROOF_ABI void glassproof_close(GlassproofRun* run);

// The rest return 0 after an error. glassproof_message then has it, or why a run does not match.
GLASSPROOF_ABI const char* glassproof_message(const GlassproofRun* run);

GLASSPROOF_ABI int glassproof_option(GlassproofRun* run, const char* option, const char* value);
// A texture has four numbers a texel. A buffer has a `height` of 0, and a `type` of 'f', 'i' or
// 'u'.
GLASSPROOF_ABI int glassproof_resource(GlassproofRun* run, const char* name, const double* numbers,
                                       int width, int height, char type);
GLASSPROOF_ABI int glassproof_check(GlassproofRun* run);
// Of a run that is only opened: reads its file as a picture, which is then its output.
GLASSPROOF_ABI int glassproof_load(GlassproofRun* run);

GLASSPROOF_ABI int glassproof_on_device(const GlassproofRun* run);
// Four numbers for each pixel, row by row, which last until the next call. "" is the last output.
GLASSPROOF_ABI const double* glassproof_output(GlassproofRun* run, const char* name, int* width,
                                               int* height);

// These return 0 too if it does not hold. With a `test`, they then write a report of that name.
GLASSPROOF_ABI int glassproof_conforms(GlassproofRun* run, const char* test);
// `wanted` is as glassproof_output gives it, of which the first `channels` count. `rounded` says
// that it was computed in floats.
GLASSPROOF_ABI int glassproof_matches(GlassproofRun* run, const char* name, const double* wanted,
                                      int channels, int rounded, const char* test);
}
