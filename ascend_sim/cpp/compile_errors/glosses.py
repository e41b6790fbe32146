"""What a compiler's own words mean, for a learner who reads no English."""

import re

from ascend_sim.i18n import N_, Message, language

# The first that fits counts. Each has g++'s wordings first, and then clang's.
_MEANINGS = {
    # The static assertions of our own code.
    re.compile(r"only numbers can be the elements"): N_(
        "the elements of a tensor must be numbers, and not structs or pointers."
    ),
    re.compile(r"a scalar is cast from float"): N_(
        "a scalar can be cast only from float, and only to half or to int32_t."
    ),
    re.compile(r"the compiler must make 64-bit"): N_("the compiler must make 64-bit programs."),
    re.compile(r"static.assert(?:ion)? failed"): N_("the condition of a static_assert is false."),
    re.compile(r"^expected (?:';'|',' or ';'|initializer)"): N_("a semicolon is probably missing."),
    re.compile(r"^expected (?P<mark>'[^\w']+')"): N_("{mark} is missing here."),
    re.compile(r"^expected (?:primary-)?expression"): N_(
        "a value is missing, or something else stands in its place."
    ),
    re.compile(r"^expected (?:unqualified-id|identifier|declaration)"): N_(
        "a name or a declaration is missing, or a statement stands outside any function."
    ),
    re.compile(r"^missing terminating"): N_("a quotation mark is not closed."),
    re.compile(r"^(?:redeclaration|redefinition|conflicting declaration)"): N_(
        "a name is declared or defined twice."
    ),
    re.compile(r"^too few arguments"): N_("the call has too few arguments."),
    re.compile(r"^too many arguments"): N_("the call has too many arguments."),
    re.compile(r"narrowing conversion|cannot be narrowed"): N_(
        "a value in braces may not fit its new type."
    ),
    re.compile(r"read-only|discards qualifiers|const-qualified|not marked const"): N_(
        "the code changes something that is const."
    ),
    re.compile(
        r"cannot convert|invalid (?:conversion|\w*cast)|conversion from|could not convert"
        r"|no viable (?:conversion|overloaded '=')|cannot initialize|assigning to '"
    ): N_("a value cannot be converted to the type that is needed here."),
    re.compile(r"no match for 'operator|invalid operands|invalid argument type"): N_(
        "this operator does not work on values of these types."
    ),
    re.compile(r"lvalue required as left|is not assignable"): N_(
        "what stands left of = cannot be assigned to."
    ),
    re.compile(r"is not a member of|has no member|request for member|no (?:member|type) named"): N_(
        "the class or namespace has no member of that name."
    ),
    re.compile(r"is (?:a )?(?:private|protected)"): N_(
        "the member is not public, so it cannot be used from outside its class."
    ),
    re.compile(r"is ambiguous"): N_("a name or a call could mean several things."),
    re.compile(r"cannot be used as a function|^called object type"): N_(
        "the code calls something that is not a function."
    ),
    re.compile(r"constant expression"): N_(
        "this value must be known when the code is compiled, as a constexpr is."
    ),
}


def gloss(said: str) -> Message:
    """It is empty if the words are not known, and in English, where it would only repeat them."""
    for pattern, meaning in _MEANINGS.items() if language() != "en" else ():
        if found := pattern.search(said):
            return N_("That means: {text}", text=meaning.given(**found.groupdict()))
    return Message()
