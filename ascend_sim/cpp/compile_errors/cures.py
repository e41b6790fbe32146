"""The cures for common mistakes, by what the compiler says of them."""

import re
from collections.abc import Container

from ascend_sim.cpp.compile_errors.complaints import Complaint
from ascend_sim.cpp.compile_errors.pointers import for_pointer
from ascend_sim.i18n import N_, Message

_ELEMENT_OR_VIEW = N_(
    "t[i] is a tensor from element i on, and not a number. For one element use "
    "t.GetValue(i) and t.SetValue(i, value). For many, use a vector call such as Add."
)
_HALF_OR_NUMBER = re.compile(r"(?:\?:|conditional expression).*\b(?:half|bfloat16_t)'")
_MEMBER_TEMPLATE = re.compile(r"(\.|->)\s*([A-Z]\w+)\s*<[^<>;]*>\s*\(")
_READ_AS_COMPARISON = re.compile(r"expected primary-expression|use 'template' keyword|operator<'")
_TYPE_AS_VALUE = re.compile(r"expected primary-expression|not refer to a value|function-style cast")
_TYPE_IN_A_CALL = re.compile(
    r"\b([A-Z]\w+)\s*\(\s*([TU]|float|half|bfloat16_t|int|u?int\d+_t)\s*\)"
)
_SLICE = re.compile(r"\[[^\[\]?]*(?<!:):(?!:)[^\[\]]*\]")
_OPERATOR_ON_TENSOR = re.compile(
    r"(?:no match for 'operator(?!=')|invalid operands|invalid argument type).*Tensor<"
    r"|Tensor<.* to 'bool'"
)
_SCALAR_MATH = re.compile(
    r"(?:exp|exp2|log|log2|log10|pow|a?(?:sin|cos|tan)h?|erf|floor|ceil|round|rint|trunc)f?"
)
_STANDARD_HEADERS = {
    "cmath": "INFINITY NAN HUGE_VALF M_PI M_E isnan isinf",
    "limits": "numeric_limits",
    "algorithm": "min max clamp",  # not prose
    "cstring": "memcpy memset",
}


def for_error(
    complaint: Complaint, line: str, our_names: Container[str], has_kernels: bool
) -> Message:
    """For an error that is shown in the compiler's own words."""
    text = complaint.text
    if cure := _for_habit_of_python(text, line):
        return cure
    about_tensor = re.search(r"(?:Tensor|Arithmetic|Comparison)<", text) and "[" in line
    if about_tensor and re.search(r"operator|operand|convert|conversion|cast|'='", text):
        return _ELEMENT_OR_VIEW
    if _OPERATOR_ON_TENSOR.search(text):
        return N_(
            "a tensor holds many values, so if and the operators do not work on it. Use vector "
            "calls, such as Add or Muls. To choose for each element, use Maxs and Mins, or "
            "CompareScalar and Select."
        )
    if re.search(r"narrowing conversion|cannot be narrowed", text):
        return N_(
            "braces do not let a value lose bits. Cast it to the field's type, as in "
            "static_cast<uint32_t>(n * sizeof(T))."
        )
    if _HALF_OR_NUMBER.search(text):
        return N_(
            "give both results of ?: one type, as in c ? x : T(0). The real compiler may not "
            "need that, but here half and bfloat16_t are classes."
        )
    if _READ_AS_COMPARISON.search(text) and (calls := _MEMBER_TEMPLATE.findall(line)):
        access, name = next((call for call in calls if f"'{call[1]}'" in text), calls[-1])
        return N_(
            "if the object's type depends on a template parameter, write "
            "x{access}template {name}<...>(...).",
            access=access,
            name=name,
        )
    ambiguous = re.search(r"'(\w+)(?:\(.*\))?' is ambiguous", text)
    if ambiguous and ambiguous[1] in our_names:
        return N_("AscendC has a {name} too. Rename yours, or write ::{name}.", name=ambiguous[1])
    in_std = re.search(r"'(\w+)' (?:is not a member of|in namespace) 'std'", text)
    if in_std and has_kernels and in_std[1] in ("min", "max"):
        return N_(
            "in a kernel, write a {sign} b ? a : b, because Huawei's compiler may refuse "
            "std::{name} there. Only host code should use it, with #include <algorithm>.",
            sign="<" if in_std[1] == "min" else ">",
            name=in_std[1],
        )
    if in_std:
        return _include_for(in_std[1])
    # Clang gives the types of an assignment only in its notes.
    notes = [note.text for note in complaint.notes if "overloaded '='" in text]
    return for_pointer("\n".join([text, *notes]), line)


def _for_habit_of_python(text: str, line: str) -> Message:
    if _TYPE_AS_VALUE.search(text) and (call := _TYPE_IN_A_CALL.search(line)):
        cure = N_("a type goes in angle brackets. Write {name}<{type}>().")
        return cure.given(name=call[1], type=call[2])
    if text.startswith("expected") and _SLICE.search(line):
        return N_(
            "C++ has no slices, so leave out the colon. t[start] is the tensor from element start "
            "on, and the call's count says where it ends."
        )
    if re.search(r"unary '\*'|indirection requires", text) and re.search(r"\w\s*\*\*\s*\w", line):
        return N_(
            "C++ has no ** for powers, and ^ is XOR. Write 1 << 24 for 2**24, or 1e9f for 10**9."
        )
    if re.search(r"assigning to an array|array type .* is not assignable", text):
        return N_(
            "an array cannot be assigned as a whole. Assign each element, or declare a new array."
        )
    return Message()


def for_name(name: str, line: str) -> Message:
    """For one that is not declared: the C library's, or the `id` in the cure for a race."""
    if name == "id" and re.search(r"\b(?:Set|Wait)Flag\b", line):
        return N_(
            "id stands for the number of a flag. Write EVENT_ID0 in both SetFlag and WaitFlag. Or "
            "use PipeBarrier<PIPE_ALL>(); in place of both."
        )
    if _SCALAR_MATH.fullmatch(name):
        return N_(
            "the scalar unit has only sqrt, abs, min and max. Use a vector call on a tensor, such "
            "as Exp, Ln or Cast, even for one number."
        )
    return _include_for(name)


def for_member(owner: str, name: str) -> Message:
    if (owner, name) not in {("TBuf", "EnQue"), ("TBuf", "DeQue"), ("TQue", "Get")}:
        return Message()
    return N_(
        "a TQue has AllocTensor, EnQue, DeQue and FreeTensor, for data that is copied. A TBuf has "
        "Get, for scratch values."
    )


def for_arguments(name: str, reason: str, complaint: Complaint) -> Message:
    """`reason` says why the closest form of our call does not fit."""
    if name in ("half", "bfloat16_t") and "Tensor" in reason:
        return _ELEMENT_OR_VIEW
    if name == "InitBuffer":
        return N_("write InitBuffer(queue, buffers, bytes), or InitBuffer(buf, bytes) for a TBuf.")
    if name.startswith("DataCopy") and _both_in_gm(complaint):
        return N_("there is no copy from GM to GM. Copy the data to a LocalTensor, and from there.")
    if re.search(r"couldn't (?:deduce template parameter|infer template argument)", reason):
        return N_("give {name} its template arguments, in angle brackets.", name=name)
    if name == "SetGlobalBuffer" and "conversion" in reason:
        return N_("cast the address to the tensor's element type, as in (__gm__ half *)x.")
    if "conflicting types" in reason:  # not prose
        return N_(
            "give the operands one type. For a number, write the tensors' type, as in float(2) or "
            "uint64_t(33). For a tensor, convert its values with Cast."
        )
    in_gm = re.search(r"GlobalTensor.* from '.*LocalTensor|'LocalTensor' against 'Global", reason)
    if in_gm and "DataCopy" not in name:
        return N_("{name} takes tensors in UB: bring the data there with DataCopy.", name=name)
    return Message()


def _both_in_gm(complaint: Complaint) -> bool:
    """g++ lists the arguments. Clang only says of each form what does not fit."""
    if "(" in complaint.text:
        return complaint.text.count("GlobalTensor<") == 2
    misses = [
        note.text for note in complaint.notes if re.search("match|conflict|conver", note.text)
    ]
    return bool(misses) and all("against 'GlobalTensor'" in text for text in misses)


def _include_for(name: str) -> Message:
    headers = (header for header, names in _STANDARD_HEADERS.items() if name in names.split())
    header = next(headers, None)
    return N_("write #include <{header}> at the top.", header=header) if header else Message()
