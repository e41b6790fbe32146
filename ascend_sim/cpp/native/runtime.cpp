// The part of a kernel's process that is not the learner's. It is compiled once, with no hooks.
// It uses the C library only, because some compilers take minutes over their first link with C++'s.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ascend_sim/entry.h"
#include "ascend_sim/half.h"

#ifdef _WIN32
#include "system_windows.h"
#else
#include "system_posix.h"
#endif

// In order: each needs those above it.
#include "lines.h"
#include "turns.h"
#include "writer.h"
#include "read_ahead.h"
#include "pointers.h"
#include "hooks.h"
#include "crashes.h"
#include "services.h"
#include "float16.h"
