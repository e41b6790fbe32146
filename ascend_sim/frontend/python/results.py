"""Where the running call's result goes."""

from functools import lru_cache
from types import FrameType

from ascend_sim.frontend.protocol import Destination
from ascend_sim.frontend.python.dataflow import Graph, Node, Op, graph_of
from ascend_sim.frontend.python.frames import AnswersByPosition, learner_frames

_NOWHERE = Destination(None, None, None, False)


class Destinations:
    """It serves one launch. A loop may place a tensor in every round, so answers are kept."""

    def __init__(self) -> None:
        self._in_own_frame = AnswersByPosition(_in_frame, askers=2).now

    def now(self) -> Destination:
        """Out of any helpers that only return it."""
        if found := self._in_own_frame():
            return found
        return next(filter(None, map(_in_frame, learner_frames())), _NOWHERE)


def _in_frame(frame: FrameType) -> Destination | None:
    graph = graph_of(frame.f_code, frame.f_code.co_filename)
    call = graph.at.get(frame.f_lasti)
    return _of_call(graph, call) if call else _NOWHERE


@lru_cache(maxsize=1024)
def _of_call(graph: Graph, call: Node) -> Destination | None:
    """None if it is returned."""
    users = [user for view in _views(call) for user in view.users]
    if any(user.op is Op.RETURN for user in users):
        return None
    return Destination(call, graph, call.variable, any(_collects(user, call) for user in users))


def _views(node: Node) -> list[Node]:
    return [node, *(user for user in node.users if user.op in (Op.OPERATOR, Op.EITHER))]


def _collects(user: Node, node: Node) -> bool:
    if user.op is Op.CALL:
        return user.inputs[0].op is Op.ATTRIBUTE and user.inputs[0].name == "append"
    if user.op is Op.SET_ITEM:
        return user.inputs[-1] is node and user.inputs[1].op is not Op.CONSTANT
    return user.op in (Op.COLLECT, Op.YIELD) or (
        user.name == "BUILD_LIST" and any(after.op is Op.OPERATOR for after in user.users)
    )
