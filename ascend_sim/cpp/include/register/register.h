// The registration of an operator's host functions.
#pragma once

#include "op_impl_registry.h"
