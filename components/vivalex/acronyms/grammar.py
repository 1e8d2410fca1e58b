"""The words of one language that the rules for acronyms and definitions need."""

import re

from ..lang import SHARED, Lists


def shipped_lists(lang: str) -> Lists:
    """The package's acronym lists for `lang`. Another language has only the shared ones."""
    return Lists.shipped(lang, "acronyms", "text", fallback=SHARED)


class Grammar:
    """What `grammar.toml`, `function_words.txt` and `codes.txt` hold among the `lists`."""

    def __init__(self, lists: Lists) -> None:
        groups = lists.groups("grammar.toml")

        def words(name: str) -> tuple[str, ...]:
            return tuple(groups.get(name, ()))

        def signs(name: str) -> dict[str, str]:
            return {word: sign for sign, *named in map(str.split, words(name)) for word in named}

        def pattern(name: str) -> str:
            return "|".join(map(re.escape, words(name))) or "(?!)"

        own = lists.words("function_words.txt")
        self.skipped_words = own.union(words("foreign_function_words"))
        self.emphatic = frozenset(words("emphatic"))
        self.determiners = frozenset(words("determiners"))
        self.function_words = own | self.emphatic
        self.before_numerals = frozenset(words("before_numerals"))
        self.after_numerals = frozenset(words("after_numerals"))
        self.between_numerals = pattern("between_numerals")
        self.greek_letters = pattern("greek_letters")
        self.dotted_words, self.introducers = words("dotted_words"), words("introducers")
        self.added_vowel, self.linking_words = words("added_vowel"), words("linking_words")
        self.term_links = frozenset(words("term_links"))
        self.numbered_nouns = words("numbered_nouns")
        self.noun_is_last = "noun last" in words("word_order")
        self.adjective_endings = () if self.noun_is_last else words("adjective_endings")
        self.noun_endings = words("noun_endings")
        self.susceptibility = pattern("susceptibility")
        self.in_lower_case = words("in_lower_case")
        self.codes = re.compile("|".join(lists.lines("codes.txt")) or "(?!)")
        self.digits, self.symbols = signs("numbers"), signs("symbols")
