// Ascend C for the simulator. Each call here forwards to its namesake in `ascend_sim.lang`.
#pragma once

// As in `DataCopyParams{1, n, 0, 0}` with a wide n. The real compiler refuses it, and g++ only warns.
#pragma GCC diagnostic error "-Wnarrowing"

#include "ascend_sim/buffers.h"
#include "ascend_sim/copies.h"
#include "ascend_sim/debugging.h"
#include "ascend_sim/reductions.h"
#include "ascend_sim/routines.h"
#include "ascend_sim/scalars.h"
#include "ascend_sim/selection.h"
#include "ascend_sim/slices.h"
#include "ascend_sim/sorting.h"
#include "ascend_sim/sync.h"
#include "ascend_sim/system.h"
#include "ascend_sim/tensor_operators.h"
#include "ascend_sim/tiling_data.h"
#include "ascend_sim/unsimulated_forms.h"
#include "ascend_sim/vector.h"
