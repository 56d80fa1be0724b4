// Memory that is handed out piece by piece and freed all at once.
//
// Everything immutable that threads share (a model, an asset, a scene's plan) lives in an arena
// and points to it. Counting references to the arena keeps the thing alive. One thread fills an
// arena; any thread may retain and release it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct ob_arena ob_arena;

// The caller holds the one reference. NULL if memory ran out, here and below.
ob_arena *ob_arena_create(void);
ob_arena *ob_arena_retain(ob_arena *arena);
void ob_arena_release(ob_arena *arena); // accepts NULL

// Keeps `other` alive for as long as `arena` is.
bool ob_arena_keep(ob_arena *arena, ob_arena *other);

// Zeroed. A piece of 64 bytes or more is aligned to 64, for the widest vectors; others to 16.
void *ob_arena_allocate(ob_arena *arena, size_t count, size_t size);
#define OB_ARENA_NEW(arena, type, count) ((type *)ob_arena_allocate(arena, count, sizeof(type)))

void *ob_arena_copy(ob_arena *arena, const void *items, size_t count, size_t size);
char *ob_arena_text(ob_arena *arena, const char *text);
char *ob_arena_format(ob_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Something that is derived from an arena's contents when it is first needed, and is then kept
// with them. Any thread may ask for it.
typedef struct ob_memo ob_memo;

// Gives NULL if memory ran out.
typedef const void *ob_memo_maker(ob_arena *arena, const void *source);

ob_memo *ob_memo_create(ob_arena *arena);

// Threads that ask at the same moment may each call `make`, and all get the same one's result.
const void *ob_memo_get(ob_memo *memo, ob_memo_maker *make, const void *source);
