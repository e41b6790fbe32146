"""Names that the simulator makes up, such as "cell 3", for what the learner did not name."""

from typing import Self

from ascend_sim.i18n import Message


class Rewording(str):
    """Code compares it as `text`, but it prints as `message` does, in the language of that time."""

    message: Message

    def __new__(cls, text: str, message: Message) -> Self:
        self = super().__new__(cls, text)
        self.message = message
        return self

    def __getnewargs__(self) -> tuple[str, Message]:  # type: ignore[override]
        return super().__str__(), self.message

    def __str__(self) -> str:
        return str(self.message)

    def __format__(self, layout: str) -> str:
        return format(str(self), layout)


def made_up_name(message: Message) -> str:
    """It equals its English, so that it stays the same key when the language changes."""
    (sentence,) = message.sentences
    return Rewording(sentence.template.format_map(sentence.fields), message)
