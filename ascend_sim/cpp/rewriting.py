"""What is added to a preprocessed source, so that its kernels can be launched. See `entry.h`."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ascend_sim.cpp.declarations import KERNEL_MARK, KernelDeclaration, field_names, has_main
from ascend_sim.cpp.preprocessed import Preprocessed

_Edit = tuple[int, int, str]

_C_LINKAGE = re.compile(rf'extern *"C"(?=[\w\s(),]*{KERNEL_MARK.pattern})')
_LAUNCH = re.compile(r"<<<(?<!operator<<<)(?P<size>[^;]*?)>>>(?=\s*\()")
_CALLEE = re.compile(r"((?:::\s*)?\w+(?:\s*::\s*\w+)*)\s*(<[^;{}]*>)?\s*$")

_FIELD = """
template <class S> auto describe_{name}_field(Writer &out, int)
    -> decltype(describe_field<S>(out, "", &S::{name}))
{{ describe_field<S>(out, "{name}", &S::{name}); }}
template <class S> void describe_{name}_field(Writer &, long) {{}}
"""  # not prose
_END = """
# 1 "ascend_sim_end"
namespace ascend_sim {{
{fields}
template <class S> void describe_fields([[maybe_unused]] Writer &out, int) {{ {calls} }}
static ServeUnlessProgram serve_unless_program;
}}
"""  # not prose


def launchable(
    source: Preprocessed, kernels: Sequence[KernelDeclaration], instances: Mapping[str, str]
) -> str:
    """`instances` has the template arguments of those templates that are to be launched."""
    code = source.code
    marks = [(*mark.span(), " " * len(mark[0])) for mark in KERNEL_MARK.finditer(code)]
    # On the chip a kernel may have the name of a function of the host's C library, such as div.
    linkages = _C_LINKAGE.finditer(source.text, source.start_of_code)
    marks += [(*linkage.span(), " " * len(linkage[0])) for linkage in linkages]
    text = source.edited([*marks, *_entries(kernels, instances), *_launches(source)])
    fields = field_names(code)
    text += _END.format(
        fields="".join(_FIELD.format(name=name) for name in fields),
        calls=" ".join(f"describe_{name}_field<S>(out, 0);" for name in fields),
    )
    return text if has_main(code) else text + "int main() {}\n"  # not prose


def _entries(kernels: Sequence[KernelDeclaration], instances: Mapping[str, str]) -> Iterator[_Edit]:
    """Each follows its kernel, so that it lies in the same namespace."""
    uses = Counter(kernel.name for kernel in kernels)
    for number, kernel in enumerate(kernels):
        function = kernel.name
        if kernel.template_parameters is not None:
            if function not in instances:
                continue
            function += f"<{instances[function]}>"
        if uses[kernel.name] == 1:  # a bare name does not choose among overloads
            entry = f" static ::ascend_sim::Entry ascend_sim_entry_{number}({number}, &{function});"
            yield kernel.stop, kernel.stop, entry


def _launches(source: Preprocessed) -> Iterator[_Edit]:
    code = source.code
    for launch in _LAUNCH.finditer(code):
        statement = max(code.rfind(end, 0, launch.start()) for end in ";{}") + 1
        if callee := _callee(code, statement, launch.start()):
            start, stop = callee.start(), launch.start()
            name, function = callee[1].split("::")[-1].strip(), " ".join(callee[0].split())
            lines = "\n" * source.text.count("\n", start, stop)
            call = f"[&](auto... each) {{ {function}(each...); }}"
            call += f", [&](auto type_of) -> decltype(type_of({function})) {{ return {{}}; }}"
            yield start, launch.start("size"), f'::ascend_sim::Launch("{name}", {lines}'
            yield launch.end("size"), launch.end(), f").of({call})"


def _callee(code: str, start: int, stop: int) -> re.Match[str] | None:
    """`name` or `name<...>`, just before `stop`. An `if (a < b)` before it is no part of it."""
    while callee := _CALLEE.search(code, start, stop):
        arguments = callee[2] or ""
        if all(arguments.count(one) == arguments.count(other) for one, other in ("<>", "()")):
            return callee
        start = callee.end(1)
    return None
