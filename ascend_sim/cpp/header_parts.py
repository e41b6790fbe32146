"""CANN's headers that are each a part of kernel_operator.h. Here each stands for the whole.

There are hundreds, so one is written only when a source turns out to need it.
"""

import re
from pathlib import Path

FOLDER = "ascend_sim_header_parts"

_PART = re.compile(
    r"(?:basic_api/(?:interface/)?)?kernel_"
    r"(?:operator_(?:\w+_)?intf(?:_impl)?|struct_\w+|(?:basic|vec|prof_trace)_intf"
    r"|common|log|tensor|tpipe|type|utils)\.h"
    r"|(?:lib|adv_api)/(?:kernel_api|(?:activation|filter|index|math|normalization|pad"
    r"|quantization|reduce|select|sort|transpose|utils)/\w+)\.h"
    r"|utils/(?:debug/asc_(?:assert|dump|printf|time)|std/\w+)\.h"
)


def supply(header: str, folder: Path) -> bool:
    """Whether it is such a part, and has now been added to the folder."""
    path = folder / header
    if not _PART.fullmatch(header) or path.exists():
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("#include <kernel_operator.h>\n", "ascii")
    return True
