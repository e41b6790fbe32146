// gert::TilingContext.
#pragma once

#include "../../ascend_sim/host/contexts.h"
