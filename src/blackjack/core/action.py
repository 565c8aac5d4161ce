"""What a player can do, and the words that people type for it."""

import re
from enum import StrEnum

from blackjack.errors import InvalidValueError, quoted


class Action(StrEnum):
    """What a player can do with a hand. `DECLINE` turns down insurance."""

    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"

    @classmethod
    def parse(cls, text: str) -> "Action":
        """The action that a person has typed. All of the text must mean it: "don't hit" is refused.

        >>> Action.parse("Double Down!"), Action.parse("p")
        (<Action.DOUBLE: 'double'>, <Action.SPLIT: 'split'>)
        """
        words = _words_of(text) if isinstance(text, str) else []
        if action := _BY_PHRASE.get(" ".join(words)):
            return action
        named = {_BY_PHRASE[word] for word in words if word in _BY_PHRASE and word != "i"}
        fault = "names more than one action" if len(named) > 1 else "is not an action"
        choices = ", ".join(f"{action} ({key})" for action, key in ACTION_KEYS.items())
        raise InvalidValueError(f"{quoted(text)} {fault}: choose from {choices}")


ACTION_KEYS = {
    Action.HIT: "h",
    Action.STAND: "s",
    Action.DOUBLE: "x",
    Action.SPLIT: "p",
    Action.SURRENDER: "r",
    Action.INSURE: "i",
    Action.DECLINE: "n",
}

_OTHER_PHRASES = {
    Action.HIT: ("hit me", "twist"),
    Action.STAND: ("stay", "stick"),
    Action.DOUBLE: ("d", "dd", "double down", "doubledown"),
    Action.INSURE: ("insurance", "take insurance"),
    Action.DECLINE: ("no insurance", "decline insurance"),
}
_BY_PHRASE = {
    phrase: action
    for action in Action
    for phrase in (action.value, ACTION_KEYS[action], *_OTHER_PHRASES.get(action, ()))
}


def _words_of(text: str) -> list[str]:
    """A question mark stays, since "hit?" is no decision."""
    return [word for word in re.split(r"[\s!/.,_-]+", text.lower()) if word not in ("", "please")]
