import subprocess
import sys
from pathlib import Path

import pytest

import ascend_sim as asc
from ascend_sim.course.cli import main
from ascend_sim.cpp.builds import Recipe, build
from ascend_sim.cpp.programs import run_program
from ascend_sim.cpp.sources import Source
from tests.support.thorough import thorough

FILE = Path(__file__).with_name("add_program.asc")
N = 253


def total(amount):
    return f"sum {sum(range(N)) + amount * N}\n"


@pytest.fixture(scope="module")
def program():
    return build(Recipe(Source.read(FILE)), asc.CHIPS["950"])


def test_the_profiles_follow_all_that_the_program_prints():
    command = [sys.executable, "-m", "ascend_sim", "run", FILE, "--chip", "910b3", "-D", "AMOUNT=4"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    own, profile = done.stdout.split("\nLaunch 1 of 1: ")
    assert own == f"before\nkernel\n{total(4)}"
    assert profile.startswith("add, 4 blocks on the 910B3") and "Bottleneck:" in profile


@pytest.mark.parametrize(("mode", "status"), [("return", 3), ("exit", 5), ("crash", 1)])
def test_the_exit_status_is_the_programs_unless_there_is_a_fault(capfd, mode, status):
    assert main(["run", str(FILE), mode]) == status
    out, err = capfd.readouterr()
    assert total(1) in out and "Launch 1 of 1" in out
    assert ("[crash] the host" in err) == (mode == "crash")


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("many-allocations", total(1)),
        ("pageable", total(1)),
        ("rows", total(1)),
        ("event", total(2)),
        ("fill", f"sum {N}\n"),
        ("arguments", "1 1 0\n1 2 1\n1 3 7\n"),
        ("memory", f"{3 * 4 * N} B taken, 2 B each\n"),
    ],
)
def test_right_programs_have_no_warning(program, capfd, mode, expected):
    warnings = []
    with asc.simulate() as simulation:
        assert run_program(program, [mode], warnings.append) == 0
    assert capfd.readouterr().out.endswith(expected)
    assert warnings == [] and not any(run.warnings for run in simulation.runs)


def test_launches_with_the_same_profile_show_it_once(capfd):
    assert main(["run", str(FILE), "repeats"]) == 0
    out = capfd.readouterr().out
    assert out.count("Launch ") == 2 and "Launch 2 of 12, and 10 more like it: show" in out


def test_flags_and_the_programs_words_go_in_any_order(capfd):
    assert main(["run", str(FILE), "--chip", "950", "words", "-1", "--", "--chip", "中 文"]) == 0
    assert "[add_program.asc][words][-1][--chip][中 文]" in capfd.readouterr().out
    with pytest.raises(SystemExit):
        main(["run", str(FILE), "--chp", "950"])
    assert "no flag --chp" in capfd.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGPIPE")
def test_a_reader_that_leaves_early_ends_the_program_quietly():
    command = [sys.executable, "-m", "ascend_sim", "run", FILE, "endless"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        while child.stdout.readline() not in (b"more\n", b""):
            pass
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


def test_events_measure_the_modelled_time(program, capfd):
    with asc.simulate() as simulation:
        run_program(program, ["time"], print)
    assert capfd.readouterr().out.endswith(f"\n{simulation.duration_us:.2f} µs modelled\n")


def test_queries_describe_the_simulated_chip(program, capfd):
    with asc.simulate(chip="910B3"):
        run_program(program, ["chip"], print)
    assert capfd.readouterr().out.endswith("Ascend910B3 40 0.0999756\n")


@pytest.mark.parametrize(
    ("mode", "kind", "line"),
    [
        ("no-device", "undocumented", "aclrtCreateStream(&stream)"),
        ("no-wait", "unsynchronised", "ACL_MEMCPY_DEVICE_TO_HOST"),
        ("too-few", "unwritten", "ACL_MEMCPY_DEVICE_TO_HOST"),
        ("two-streams", "unsynchronised", "<<<4, 0, second>>>"),
    ],
)
def test_what_may_work_on_a_device_is_one_warning(program, mode, kind, line):
    warnings = []
    assert run_program(program, [mode], warnings.append) == 0
    (warning,) = warnings
    assert warning.kind == kind and line in warning.lines[0][1].text


@pytest.mark.parametrize(
    ("mode", "kind", "line", "words"),
    [
        ("short-host", "bounds", "HOST_TO_HOST", "an allocation of 253 B"),
        ("short-device", "bounds", "aclrtMemcpyAsync(xDevice", "an allocation of 253 B"),
        ("maximum", "bounds", "aclrtMemcpyAsync(xDevice", "said to hold 253 B"),
        ("no-bytes", "operand", "&yDevice", "0 B"),
        ("huge", "unsupported", "&zDevice", "at most"),
        ("freed", "crash", "<<<blocks", "`xDevice` is used after it was freed"),
        ("destroyed", "operand", "aclrtRecordEvent(start", "aclrtStream"),
        ("no-blocks", "operand", "<<<blocks", "0 blocks"),
        ("host-pointer", "crash", "<<<blocks", "`x` of add"),
        ("device-pointer", "crash", "yDevice[i]", "the device's memory"),
        ("called", "operand", "yDevice, {5})", "called as an ordinary function"),
        ("middle", "operand", "<<<1, stream>>>", "stream in the second place"),
        ("wrong-free", "operand", "aclrtFree(", "aclrtMalloc has not given"),
        ("too-far", "bounds", "DataCopy(tile, xGm", "`x`"),
        ("no-input", "uninitialised", "DataCopy(tile, xGm", "`x`"),
        ("copy-junk", "uninitialised", "DataCopy(tile, xGm", "`x`"),
    ],
)
def test_a_mistake_is_a_finding_at_its_line(program, mode, kind, line, words):
    with pytest.raises(asc.KernelError) as caught:
        run_program(program, [mode], print)
    finding = caught.value.finding
    assert finding.kind == kind and words in finding.problem
    assert line in finding.lines[0][1].text


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        (None, [], "cannot be read"),
        ("__global__ __vector__ void alone() {}", [], "has no main()"),
        ("int main() {\n    return missing;\n}", [], "program.asc, line 2"),
        ("int main() { aclInit(nullptr); }", [], '#include "acl/acl.h"'),
        ('#include "acl/acl.h"\nint main() { aclrtFreehost(0); }', [], "mean aclrtFreeHost?"),
        ('#include "aclrtlaunch_add.h"', [], "Launch a kernel with <<<...>>>"),
        ("int main() {}", ["--chip", "4090"], "chip must be"),
        ("int main() {}", ["-D", "1=2"], "cannot be defined"),
        ("int main() {}", ["-I", "nowhere"], "not a folder"),
    ],
)
def test_what_cannot_run_gets_a_message(tmp_path, capfd, text, flags, words):
    file = tmp_path / "program.asc"
    if text:
        file.write_text(text, "utf-8")
    assert main(["run", str(file), *flags]) == 1
    assert words in capfd.readouterr().err


@thorough  # ziglang's first link with C++'s library takes minutes
def test_host_code_may_use_the_standard_library(tmp_path, capfd):
    file = tmp_path / "library.asc"
    file.write_text(
        """
        #include <iostream>
        #include <memory>
        #include <stdexcept>
        #include <vector>
        #include "kernel_operator.h"
        int main() {
            auto numbers = std::make_shared<std::vector<int>>(3, 7);
            try { numbers->at(3); } catch (std::out_of_range &) { std::cout << numbers->back(); }
            throw std::runtime_error("nobody catches this");
        }
        """,
        "utf-8",
    )
    assert main(["run", str(file)]) == 1
    out, err = capfd.readouterr()
    assert out == "7" and "[crash]" in err
