"""Identifiers that a reader sees too."""

from typing import Self

from ascend_sim.i18n import Label, Message


class ShownLabel(Label):
    """A member is defined by a message. Its value is the English, whatever the language."""

    _message: Message

    def __new__(cls, name: Message | str) -> Self:
        assert isinstance(name, Message), "a str only looks a member up, and never comes here"
        english = name.sentences[0].template
        member = str.__new__(cls, english)
        member._value_, member._message = english, name
        return member

    @property
    def shown(self) -> str:
        """Its name in the current language."""
        return str(self._message)
