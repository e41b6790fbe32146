"""The cures for a pointer that is taken for its value, or a value for a pointer."""

import re

from ascend_sim.i18n import N_, Message

# Each has g++'s wordings first, and then clang's.
_CONVERSIONS = (  # not prose
    r"(?:conversion from|cannot convert) '(?P<given>[^']+)' to [\w -]*'(?P<wanted>[^']+)'",
    r"'operator=' \(operand types are '(?P<wanted>[^']+)' and '(?P<given>[^']+)'",
    r"(?:initialize [\w ]+|assigning to) '(?P<wanted>[^']+)' [\w ]+ '(?P<given>[^']+)'",
)
_DOT_ON_POINTER = re.compile(r"which is of pointer type|' is a pointer")
_ARROW_ON_VALUE = re.compile(r"'->' has non-pointer type|' is not a pointer")
_NOT_ASSIGNABLE = re.compile(r"lvalue required as left operand|expression is not assignable")
_SHAPE_MEMBER = re.compile(r"'(Get\w+)'")
# A GM_ADDR and a text point to bytes, and * is not what they need.
_BYTES = re.compile(r"\b(?:uint8_t|char|void)\b")

_NEEDS_A_STAR = N_(
    "this is a pointer, and not the value that it points to. Put * before it to get a copy of the "
    "value. To change the original, keep the pointer, as in "
    "gert::Shape *y = context->GetOutputShape(0);"
)


def for_pointer(text: str, line: str) -> Message:
    """`text` is the error with its notes, and `line` is the learner's."""
    if _DOT_ON_POINTER.search(text):
        return N_("call a method through a pointer with ->, as in p->F().")
    if _ARROW_ON_VALUE.search(text):
        return N_("-> is only for a pointer. Use a dot here, or declare the variable with a *.")
    if _NOT_ASSIGNABLE.search(text) and "GetOutputShape" in line:
        return N_(
            "these calls return pointers. To copy a shape, put * before both: "
            "*context->GetOutputShape(0) = *context->GetInputShape(0);"
        )
    if "no member named" in text:  # not prose
        return _for_shape(text.partition("\n")[0])
    found = next(filter(None, (re.search(each, text) for each in _CONVERSIONS)), None)
    return _for_conversion(found["given"], found["wanted"]) if found else Message()


def _for_conversion(given: str, wanted: str) -> Message:
    if _BYTES.search(given) or "Tensor" in given + wanted:
        return Message()
    if "*" in given and "*" not in wanted:
        return _NEEDS_A_STAR
    if "Shape" not in given or "*" not in wanted:
        return Message()
    if "*" not in given:
        return N_("a pointer is needed here. Leave out the * before the call.")
    if "const" in given and "const" not in wanted:
        return N_("an input's shape cannot be changed. Declare this pointer with const in front.")
    return Message()


def _for_shape(text: str) -> Message:
    """GetInputShape returns one class in shape inference, and another in the tiling function."""
    member = _SHAPE_MEMBER.search(text)
    if member and member[1] in ("GetStorageShape", "GetOriginShape"):
        cure = N_(
            "leave out {name}(). In InferShape, GetInputShape(0) points to the shape itself: "
            "write context->GetInputShape(0)->GetDim(i).",
            name=member[1],
        )
        return cure if re.search(r"\bShape'", text) else Message()
    if member and re.search(r"\bStorageShape'", text):
        return N_(
            "in the tiling function, write context->GetInputShape(0)->GetStorageShape().{name}.",
            name=f"{member[1]}(...)",
        )
    return Message()
