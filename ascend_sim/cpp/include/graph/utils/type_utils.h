// ge::TypeUtils.
#pragma once

#include "../types.h"
