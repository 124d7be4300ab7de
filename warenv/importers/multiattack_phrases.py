"""The text of a multiattack, cut into phrases that each give a number, some attacks, or both."""

import re
from dataclasses import dataclass

from warenv.core.errors import InputError
from warenv.importers.attack_index import NUMBERS, AttackIndex, of_kind, stem
from warenv.importers.attacks import Attack
from warenv.importers.measures import DASH, REMARK

_NUMBER = rf"(?:{'|'.join(NUMBERS)}|\d\d?d\d\d?(?: ?[+-] ?\d\d?)?|\d\d?)"
_ITS = "(?:its|his|her|their)"
# Patterns, in the order in which they are replaced, and the plainer words for each.
_SYNONYMS = {
    # "Claw (x2)", "Claw (2)" and "2x claw"
    r"\(?(?<![a-z])[x\u00d7] ?(\d\d?)\b\)?|\((\d\d?)\)|\b(\d\d?) ?[x\u00d7](?![a-z])": r" \1\2\3 ",
    r"\bonce\b|\ba single\b|\banother\b|\b(?:the other|a second|a third|a fourth)\b(?= with)": "one time",
    r"\btwice\b": "two times",
    r"\bthrice\b": "three times",
    r"\ba pair of\b|(?<=with )both(?: of)?\b|(?<=and )both\b(?! attacks)": "two",
    # A list in brackets, or in a sentence of its own, reads like one after a colon.
    rf"(?<=attacks)(?: ?\(({_NUMBER}\b[^()]*)\)|\. (?={_NUMBER}(?: times?)? with))": r": \1",
    REMARK.pattern: " ",
    r"--+| - ": ":",
    r"\bmelee or ranged\b|\branged or melee\b|\band/(?=or\b)": "",
    rf"\b(?:one|an?)(?: attack| time)? with each of {_ITS} ({_NUMBER})\b": r"\1 attacks with its",
    rf"\bcan(?=[^.]* only)(?: only)? (?:use|make) ([^.]*?)(?: only)? ({_NUMBER}) times?": r". only \2 of \1",
    rf",? (?:but )?(?:it )?can(?:'t|not) (?:use|make) ([^.]*?) more than ({_NUMBER}) times?": r". only \2 of \1",
    r"&|(?<=[a-z]) ?(?:/|\+(?= ))(?= ?\w)": " and ",
    r", (?=using |either with )": " ",
    # Numbers that count no attacks.
    r"(?<!\d)(?<!\d )\+\d": "",
    rf"\b(?:dc|(?:against|at|on)(?: up to)?) {_NUMBER}\b": "",
    rf"\b{_NUMBER}(?=[ -](?:hand(?:s|ed)?\b(?! attack| \w+ attack)|f(?:ee|oo)?t\b|target|creature|foe|enem))": "",
}
_PER_PART = (
    r"as many (?P<what>[^.]{1,60}?) as (?:it|he|she|they)(?: \w+)? ha(?:s|ve) (?P<part>\w+)",
    r"\b(?:one|an?) (?P<what>[^.,]{1,40}?) (?:per|for each(?: of its)?) (?!turn|round)(?P<part>\w+)",
    r"a number of (?P<what>[^.]{1,60}?) equal to (?:its|the) number of (?P<part>\w+)",
)
_OWNER = r"(?:(?:with|its|his|her|their|the) )*"
_NAME = r"@[\d@]+"
_PLAIN = {"melee", "ranged", "weapon", "weapons", "spell", "more", "additional", "extra", "separate", "different"}
_PLAIN |= {"advantage", "disadvantage", "any", "a", "an", "its", "his", "her", "their", "the", "same", "of", "other"}
_PLAIN |= {"these", "those", "such", "which", "them", "combination", "choice", "basic", "normal"}
_LINKS = {"with", "either", "using", "attack", "attacks", "in", "to"}
# As in "two talon attacks", "with its talons" and "stings twice".
_WEAPON_PLACES = r"#\S+ ([a-z ]+?) attack|\b(?:with|using|uses?) ([a-z ]+)|\b(?!strike|hit)([a-z]+s) #\S+ time"
_ENDINGS = set(map(stem, ("axe", "blade", "bow", "club", "hammer", "pick", "staff", "sword")))
_VERBS = {"make", "makes", "use", "uses", "attack", "attacks"}


@dataclass(frozen=True)
class Phrase:
    """A piece of a sentence, such as "two with its claws", "three melee attacks" or "its bite"."""

    words: list[str]
    times: float | None
    named: tuple[Attack, ...] | None
    """The attacks that the phrase names: None if nothing of the monster's, and empty if nothing usable."""

    @property
    def kind(self) -> str:
        return next((word for word in self.words if word in ("melee", "ranged")), "")

    @property
    def is_bare_name(self) -> bool:
        return self.named is not None and self.times is None and not self._others() and "attack" not in self.words

    @property
    def is_attack(self) -> bool:
        """Whether the phrase tells of something that the monster does in its turn."""
        if self.named is not None:
            is_verb = re.search(r"\bcan (?:also |then )?@", " ".join(self.words))  # as in "it can bite"
            return self.times is not None or not self._others() or bool(is_verb or _VERBS & {*self.words})
        return self.times is not None and bool({"attack", "attacks", "with", "time", "times"} & {*self.words})

    @property
    def unknown_weapon(self) -> str:
        """The word that stands where a weapon's name would, if the monster has no such weapon."""
        found = re.findall(_WEAPON_PLACES, " ".join(self.words))
        words = " ".join(map("".join, found)).partition(" against")[0].split()
        return "" if self.named is not None else next((word for word in words if word not in _PLAIN | _LINKS), "")

    def _others(self) -> set[str]:
        return {word for word in self.words if word[0] not in "#@"} - _PLAIN - _LINKS


class Tokenizer:
    """Marks numbers as "#2" and names as "@0", so that neither is taken for the words around it."""

    def __init__(self, attack_index: AttackIndex) -> None:
        self.attack_index = attack_index
        self._names = list(attack_index.names)

    def sentences(self, text: str) -> list[str]:
        plain = re.sub(r"[*_#@]|</?[a-z]+>", "", DASH.sub(" - ", text.lower()).replace("\u2019", "'"))
        for pattern in _PER_PART:
            plain = re.sub(pattern, lambda found: f"{self.attack_index.count(found['part']):g} {found['what']}", plain)
        for pattern, plainer in _SYNONYMS.items():
            plain = re.sub(pattern, plainer, plain)
        plain = re.sub(r";(?= (?:or|it|he|she|they|the|if|alternatively)\b)", ".", plain).replace(";", ",")
        return [self._marked(sentence) for sentence in re.split(r"(?<! ft)\.", plain) if sentence.strip()]

    def _marked(self, sentence: str) -> str:
        # A chain devil's own name is not a mention of its chain.
        own = "|".join(map(re.escape, re.findall(r"\w+", self.attack_index.block.name.lower())))
        subject = rf"(?:^\s*|\bthe )(?:(?:{own})[ -])+(?=makes|can|may|attacks|uses|then|also)"
        sentence = re.sub(subject, "it ", sentence)
        words, marked = re.findall(rf"\b{_NUMBER}\b|[^\W\d_]+(?:'t)?|\d+|[,:]", sentence), []
        while words:
            mark, length = self._mark(words)
            marked.append(mark)
            del words[:length]
        return _with_choices_joined(" ".join(marked))

    def _mark(self, words: list[str]) -> tuple[str, int]:
        stems = tuple(map(stem, words[:8]))
        if name := max((name for name in self._names if stems[: len(name)] == name), key=len, default=()):
            return f"@{self._names.index(name)}", len(name)
        if ends := [name for name in self._names if _is_short_for(name, words[0])]:
            return "".join(f"@{self._names.index(name)}" for name in ends), 1
        return (f"#{self.attack_index.count(words[0]):g}" if re.fullmatch(_NUMBER, words[0]) else words[0]), 1

    def phrase(self, text: str) -> Phrase:
        article = re.search(r"\ban? (?:\w+ )?(@\S+ )?attack\b|^ ?an? @", text)
        numbers = re.findall(r"#(\S+)", text) or (["1"] if article else [])
        if len(numbers) > 1:
            raise InputError("it is not clear which attack each number counts")
        mentioned = [self.attack_index.names[self._names[int(index)]] for index in re.findall(r"@(\d+)", text)]
        named = tuple(dict.fromkeys(attack for attacks in mentioned for attack in attacks)) if mentioned else None
        return Phrase(text.split(), float(numbers[0]) if numbers else None, named)

    def attacks_meant(self, phrase: Phrase, kind: str = "") -> tuple[Attack, ...]:
        """The attacks that a phrase names, or else all of its kind. `kind` stands in if it gives none."""
        if phrase.named is None:
            return () if phrase.unknown_weapon else of_kind(self.attack_index.attacks, phrase.kind or kind)
        return of_kind(phrase.named, phrase.kind or kind) or phrase.named


def _is_short_for(name: tuple[str, ...], word: str) -> bool:
    """Whether a word is short for a name, as "bow" is for "longbow" and "sting" for "stinger"."""
    short = stem(word)
    return len(name) == 1 and (name[0] == f"{short}er" or (short in _ENDINGS and name[0].endswith(short)))


def _with_choices_joined(text: str) -> str:
    """Makes one name of "its claws or its harpoon", so that every "or" left is between whole turns."""
    link = "(?:or|and)" if "any combination" in text else "or"
    article = r"(?:an? (?=@\d+(?!\d| attack)))?"
    listed = rf"{_NAME}(?: , {_OWNER}{_NAME})*(?: attacks)?(?: ,)? {link} {_OWNER}{article}{_NAME}"
    while found := re.search(listed, text):
        text = text[: found.start()] + "".join(re.findall(_NAME, found[0])) + text[found.end() :]
    return text
