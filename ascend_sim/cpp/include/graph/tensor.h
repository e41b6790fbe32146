// ge::Shape.
#pragma once

#include "../ascend_sim/host/shapes.h"
