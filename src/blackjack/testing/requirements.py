"""What the Java course requires of how an engine is written, whatever it answers."""

from dataclasses import dataclass

NO_SUPPORTING_CLASSES, UNCHANGED_SUPPORT = "no_supporting_classes", "unchanged_support"
REQUIREMENTS = {
    "implements_engine": "The class Blackjack implements BlackjackEngine.",
    "array_list": "The deck is an ArrayList.",
    "collections_shuffle": "The deck is shuffled with Collections.shuffle.",
    NO_SUPPORTING_CLASSES: "The engine uses no class of your own, nested or not.",
    UNCHANGED_SUPPORT: "The support files stay as they were handed out.",
}


@dataclass(frozen=True)
class Breach:
    """One place that breaks a requirement."""

    requirement: str
    file: str
    line: int
    words: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.words}."
