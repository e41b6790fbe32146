"""The cheat sheet is fresh and whole, and the simulator does what the page itself says."""

import dataclasses
import inspect
import itertools
import re
from operator import attrgetter

import cheat_sheet
import numpy as np
import pytest

import ascend_sim as asc
from tests.support import surface
from tests.support.kernel_parts import drain, gm, placed

TEXT = cheat_sheet.PAGE.read_text(encoding="utf-8")
CHIPS = ["A2", "950", "310B"]
INTEGERS = {f"{sign[0]}{n}": f"{sign}{n}" for sign in ("int", "uint") for n in (8, 16, 32, 64)}
FLOATS = {"f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64"}
TYPES = {short: getattr(asc, name) for short, name in (INTEGERS | FLOATS).items()}
ROOM = 4096  # bytes of UB for each operand


def tables():
    """Each row of each table, by its headings, with the bullets above it."""
    for section in TEXT.split("\n## ")[1:]:
        bullets = dict(re.findall(r"^- \*\*(.+):\*\* (.+)$", section, re.M))
        for table in re.findall(r"(?:^\|.*\n)+", section + "\n", re.M):
            headings, _, *rows = (re.split(r" *(?<!\\)\| *", s)[1:-1] for s in table.splitlines())
            for row in rows:
                cells = dict(zip(headings, row, strict=True))
                yield bullets | cells | {"shared": bullets.get("Units", "")}


ROWS = list(tables())
CALLS = {re.match(r"`([\w.]+)", row["Call"])[1]: row for row in ROWS if "Call" in row}


def test_the_page_is_fresh():
    assert cheat_sheet.page() == TEXT, "run python tools/cheat_sheet.py"


def test_every_public_call_has_a_row_with_all_its_arguments():
    inherited = ("TQueBind.", "UbAddress.", "GlobalAddress.", "GlobalTensor.reinterpret_cast")
    wanted = {
        name: arguments
        for path, arguments in surface.public_names().items()
        if path.startswith("asc.") and arguments is not None
        if not (name := path.removeprefix("asc.")).startswith(inherited)
        if inspect.isfunction(attrgetter(name)(asc))
    }
    assert len(wanted) > 120 and sorted(wanted.keys() - CALLS.keys()) == []
    for name, arguments in wanted.items():
        listed = re.findall(r"\w+", CALLS[name]["Call"] + CALLS[name].get("Mask form", ""))
        named = set(re.findall(r"(?<![*=\w])\w+", arguments)) - {"self"}
        assert named <= set(listed), name
    host_only = {name for name, row in CALLS.items() if row["Ascend C"] == "none"}
    assert host_only == {"simulate", "search", "explore", "replay", "set_language"}


def test_every_structure_shows_its_fields_in_order():
    shown, owner = {}, None
    for row in (row for row in ROWS if "Field" in row):
        owner = row["Of"].strip("`") or owner
        shown.setdefault(owner, {}).update(dict.fromkeys(re.findall(r"`(\w+)`", row["Field"])))
    names = {*asc.__all__, *(f"adv.{name}" for name in asc.adv.__all__)}
    for name in names - {"Chip", "GlobalAddress", "Run"}:
        if dataclasses.is_dataclass(structure := attrgetter(name)(asc)):
            assert list(shown[name]) == [field.name for field in dataclasses.fields(structure)]


class Operands:
    """Makes each argument of a small, correct call from its name. `skew` moves one, in bytes."""

    def __init__(self, call, dtype, label, address, skew):
        self.call, self.dtype, self.address, self.skew = call, dtype, address, skew
        self.places = itertools.count(0, ROOM)
        lanes = 256 // dtype.size
        self.values = {
            "dtype": dtype,
            **dict.fromkeys(("scalar", "scalar_value", "src1_scalar", "first", "value"), 1),
            **dict.fromkeys(("repeat", "repeat_time", "repeat_times", "expected", "new"), 1),
            **dict.fromkeys(("dst_blk_stride", "dst_rep_stride", "src_blk_stride"), 1),
            **dict.fromkeys(("src_base", "dst_base"), 0),
            **dict.fromkeys(("src_shape", "dst_shape"), [1, lanes]),
            "count": 1 if call == "scatter" else lanes + skew.get("count", 0) // dtype.size,
            "mask": lanes,
            "src_rep_stride": 8,
            "reduce_mode": True,
            "padding_value": asc.number(0, dtype),
            "cmp_mode": asc.CMPMODE[label if label == "EQ" else "LT"],
            "sel_mode": asc.SelMode.VSEL_TENSOR_TENSOR_MODE,
            "round_mode": asc.RoundMode.CAST_RINT,
            "reduce_type": asc.ReduceType.MAX,
            "pattern": asc.adv.ReducePattern.AR,
            "sum_params": asc.adv.SumParams(1, lanes, lanes),
            "data_copy_params": asc.DataCopyExtParams(1, 8, 0, 0, 0),
            "repeat_params": asc.CopyRepeatParams(1, 1, 8, 8),
            "params": asc.MrgSort4Info([4, 4], False, 3, 1)
            if call == "mrg_sort"
            else asc.GatherMaskParams(),
        }

    def __getitem__(self, name):
        if name in self.values:
            return self.values[name]
        if name == "address":
            return self.address
        if name == "sort_list":
            return asc.MrgSortSrcList(self.dtype, self.tensor(name), self.tensor(name))
        if name == "src" and self.call.startswith("data_copy"):
            return gm(self.address)
        return self.tensor(name)

    def tensor(self, name):
        dtype, sums = self.dtype, ("whole_reduce_sum", "repeat_reduce_sum")
        indices = ("index", "dst_index", "src_offset", "dst_offset")
        if name in indices or (self.call, name) == ("sort32", "src1"):
            dtype = asc.uint32
        elif name == "sel_mask" or (name == "dst" and self.call.startswith("compare")):
            dtype = asc.uint8
        elif name == "src1_pattern":
            dtype = TYPES[f"u{dtype.bits}"]
        elif name == "dst" and self.call in sums:
            dtype = {asc.int16: asc.int32, asc.uint16: asc.uint32}.get(dtype, dtype)
        return placed(dtype, next(self.places) + self.skew.get(name, 0), ROOM // 2 // dtype.size)


def arguments_of(name, label=""):
    """Those of the call's first form on the page that have no default."""
    form = re.findall(r"\((.*?)\)`", CALLS[name]["Call"])[label == "by count"]
    listed = [each.partition("=") for each in form.split(", ") if each != "*"]
    return [each for each, default, _ in listed if not default or each in ("count", "temp_buffer")]


def outcome(body, chip, dtype=asc.float32):
    """The kind of the error, or None. UB holds zeros."""

    @asc.jit
    def kernel(x):
        asc.duplicate(placed(asc.int32, 0, 2 * ROOM), 0, 2 * ROOM)
        drain()
        body(x)

    try:
        with asc.simulate(chip=chip):
            return "warning" if kernel[1](np.zeros(512, dtype.numpy)).warnings else None
    except asc.KernelError as error:
        return error.kind


def try_call(name, chip, dtype, label="", **skew):
    call = attrgetter(name)(asc)

    def direct(x):
        operands = Operands(name, dtype, label, x, skew)
        call(**{argument: operands[argument] for argument in arguments_of(name, label)})
        asc.set_atomic_none()

    @asc.simt_vf
    def thread(address):
        call(address, *[1] * (len(arguments_of(name)) - 1))

    def in_a_thread(x):
        asc.vf_call(thread, 1, placed(dtype, 0, 8) if label == "UB" else x)

    return outcome(in_a_thread if name.startswith("simt.") else direct, chip, dtype)


def types_in(cell):
    """The types for each label."""
    found = {}
    for part in cell.split("; "):
        label, _, words = part.rpartition(": ")
        named = set(words.replace("ints", " ".join(INTEGERS)).split()) & TYPES.keys()
        found[label] = TYPES.keys() - named if words.startswith("all") else named
    return found


TYPED = [name for name, row in CALLS.items() if row.get("950", "yes") != "yes"]


@pytest.mark.parametrize("name", TYPED)
def test_a_call_takes_exactly_the_types_on_the_page(name):
    sets = {chip: types_in(CALLS[name][chip]) for chip in CHIPS}
    for chip, label in itertools.product(CHIPS, {label for s in sets.values() for label in s}):
        if name.startswith("simt.") and not label:
            continue
        listed = sets[chip].get(label, sets[chip].get(""))
        got = {short: try_call(name, chip, dtype, label) for short, dtype in TYPES.items()}
        assert got == {s: None if s in listed else "unsupported" for s in TYPES}, (chip, label)


def test_every_row_of_the_type_tables_is_on_the_page():
    calls = (call for family in cheat_sheet.FAMILIES for call in family.calls)
    shown = {row for call in calls for row in cheat_sheet._rows_of(call).values()}
    rows = {row for chip in asc.CHIPS.values() for row in chip.types}
    unlisted = {name for f in cheat_sheet.FAMILIES for call in f.calls for name in call.unlisted}
    assert unlisted == {name for chip in asc.CHIPS.values() for name in chip.unlisted}
    assert rows - shown == {"atomic_copy"}  # the copy after a set_atomic call, with its types


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("sync_all", lambda x: asc.sync_all()),
        ("data_copy", lambda x: asc.data_copy(*(placed(asc.half, at, 16) for at in (0, 32)), 16)),
        (
            "GlobalTensor.set_l2_cache_hint",
            lambda x: gm(x).set_l2_cache_hint(asc.CacheMode.CACHE_MODE_NORMAL),
        ),
    ],
)
def test_the_page_says_what_a_chip_lacks_whatever_the_type(chip, name, body):
    warned = "warning" if f"On the {chip}," in CALLS[name]["Does"] else None
    assert outcome(body, chip) == ("unsupported" if CALLS[name].get(chip) == "no" else warned)


def alignments(name, dtype):
    """In bytes, for each operand in UB and for the count. Unused scratch space is not checked."""
    usual, *own = CALLS[name]["Alignment"].split("; ")
    operands = Operands(name, dtype, "", None, {})
    scratch = ("temp_buffer", "tmp") + ("shared_tmp_buffer",) * (name == "reduce_sum")
    in_gm = ("src",) * name.startswith("data_copy")
    tensors = set(arguments_of(name)) - {*operands.values, *scratch, *in_gm}
    rules = dict.fromkeys(tensors, usual) | dict(part.replace("`", "").split(": ") for part in own)
    with_index = name in ("whole_reduce_max", "whole_reduce_min", "reduce_repeat")
    for operand, rule in rules.items():
        number, unit = re.match(r"(\d+) (B|element)", rule).groups()
        if with_index and (doubled := re.search(r"or (\d+) with an index", rule)):
            number = doubled[1]
        yield operand, int(number) * (1 if unit == "B" else dtype.size)


@pytest.mark.parametrize(
    "name", [name for name in TYPED if CALLS[name].get("Alignment", "").startswith("32 B")]
)
def test_each_operand_needs_exactly_the_alignment_on_the_page(name):
    tried = 0
    for chip in CHIPS:
        for short in {"i16", "f16", "f32"} & types_in(CALLS[name][chip])[""]:
            dtype, rules = TYPES[short], {}
            outcome(lambda _, t=dtype, r=rules: r.update(alignments(name, t)), chip)
            for operand, size in rules.items():
                if operand == "shared_tmp_buffer" and asc.CHIPS[chip].reduces_in_registers:
                    continue
                if operand == "dst" and short == "i16" and "reduce_sum" in name:
                    size *= 2  # the sums have 32 bits
                where = (chip, short, operand)
                assert try_call(name, chip, dtype, **{operand: size}) is None, where
                assert try_call(name, chip, dtype, **{operand: size // 2}) == "alignment", where
                tried += 1
    assert tried


def modes_in(cell):
    words = cell.replace("rounded", "RINT FLOOR CEIL ROUND TRUNC").removesuffix(")")
    listed, _, unlisted = words.partition("(")
    return dict.fromkeys(listed.split()) | dict.fromkeys(unlisted.split(), "warning")


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("source", TYPES)
def test_casts_have_exactly_the_modes_on_the_page(chip, source):
    rows = (row for row in ROWS if row.get("From") == source and row[chip] != "no")
    cells = {target: row[chip] for row in rows for target in row["To"].split()}

    def cast(target, mode):
        def body(_):
            dst, src = placed(TYPES[target], 0, 32), placed(TYPES[source], ROOM, 32)
            asc.cast(dst, src, asc.RoundMode[f"CAST_{mode}"], 32)

        return outcome(body, chip)

    every_mode = [mode.name.removeprefix("CAST_") for mode in asc.RoundMode]
    for target in TYPES:
        if target not in cells:
            assert cast(target, "NONE") == "unsupported", target
            continue
        wanted = dict.fromkeys(every_mode, "operand") | modes_in(cells[target])
        assert {mode: cast(target, mode) for mode in every_mode} == wanted, target


def limits_of(structure):
    owner = None
    for row in (row for row in ROWS if "Field" in row):
        owner = row["Of"].strip("`") or owner
        if owner == structure:
            for name in re.findall(r"`(\w+)`", row["Field"]):
                yield name, int(row["At most"].replace(",", ""))


@pytest.mark.parametrize(
    ("structure", "call"),
    [
        ("BinaryRepeatParams", lambda d, s, params: asc.add(d, s, s, 8, 2, params)),
        ("UnaryRepeatParams", lambda d, s, params: asc.abs(d, s, 8, 2, params)),
        ("CopyRepeatParams", lambda d, s, params: asc.copy(d, s, 8, 2, params)),
        ("BrcbRepeatParams", lambda d, s, params: asc.brcb(d, s, 2, params)),
        ("GatherMaskParams", lambda d, s, params: asc.gather_mask(d, s, 7, True, 0, params)),
        ("DataCopyParams", lambda d, s, p: asc.data_copy(d, s, p)),
    ],
)
def test_a_field_holds_exactly_what_the_page_says(structure, call):
    def kind(name, value):
        fields = {"block_count": 2} if structure == "DataCopyParams" else {}
        params = getattr(asc, structure)(**fields | {name: value})
        operands = (asc.float32, 0, 64), (asc.float32, ROOM, 64)
        return outcome(lambda _: call(*(placed(*each) for each in operands), params), "A2")

    limits = dict(limits_of(structure))
    assert len(limits) == len(dataclasses.fields(getattr(asc, structure)))
    for name, most in limits.items():
        assert kind(name, most) in (None, "bounds") and kind(name, most + 1) == "operand", name


def test_every_name_of_a_chip_gives_the_chip_in_its_row():
    rows = [row for row in ROWS if "Types as" in row]
    assert len(rows) == len(asc.CHIPS)
    for row in rows:
        for name in re.findall(r'"(\w+)"', row["`chip=`"]):
            with asc.simulate(chip=f"ascend{name.lower()}") as simulation:
                chip = simulation.chip
            assert (chip.cores, chip.ub_bytes) == (
                int(row["Vector cores"]),
                int(row["UB, KiB"]) << 10,
            )
            assert chip.types == asc.CHIPS[row["Types as"]].types
            assert chip.casts == asc.CHIPS[row["Types as"]].casts
