// gert::InferShapeContext.
#pragma once

#include "../../ascend_sim/host/contexts.h"
