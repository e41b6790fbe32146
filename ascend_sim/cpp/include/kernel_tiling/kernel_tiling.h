// The tiling structs of the high-level calls. None that is simulated has one.
#pragma once

#include "../ascend_sim/wire.h"
