// A tiling function's log. It is shown with the rest of what the host prints.
#pragma once

#include <stdio.h>

#define ASC_CPU_LOG_ERROR(...) (fputs("[ERROR] ", stdout), printf(__VA_ARGS__))
#define ASC_CPU_LOG_WARNING(...) (fputs("[WARNING] ", stdout), printf(__VA_ARGS__))
#define ASC_CPU_LOG_INFO(...) (fputs("[INFO] ", stdout), printf(__VA_ARGS__))
#define ASC_CPU_LOG_DEBUG(...) (fputs("[DEBUG] ", stdout), printf(__VA_ARGS__))
