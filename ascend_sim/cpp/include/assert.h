// C's header defines assert anew each time. After kernel_operator.h, the kernel's own must stay.
#pragma GCC system_header

#include_next <assert.h>

#ifdef ascendc_assert
#undef assert
#define assert ascendc_assert
#endif
