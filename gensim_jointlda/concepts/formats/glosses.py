"""Translations out of definitions written for people: "1. to run (of a machine); see also ..."."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._native.cells import split_cells
from ..entries import Block
from ..tables import Pairs, join, select, unique_pairs
from ..words import Words

MAX_PARTS = 3
PART_WEIGHT = 0.25
UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]")

# What sets a list or a definition apart from one term. "1,000", "c/o" and "f(x)" have none of it, nor has a
# Chinese saying, whose clauses are longer than words.
MARKS = re.compile(r"[;；、。（【]|^\w\w?，|，\w\w?(?:，|$)|,\s|\s/\s|(?:^|\s)[(\[{<]\w|^1[.．)]\s*[^\d\s]")
MARK_CHARACTERS = ";；、。（【，,/([{<.．)"  # Whatever that pattern matches has one of these.
# In these two patterns a first class holds every character that can start a match, which lets the search skip to it.
BRACKETS = re.compile(
    r"[(（\[【〔{<](?:(?<=[(（])[^()（）\n]*[)）]|(?<=[\[【〔])[^\[\]【】〔〕\n]*[\]】〕]|(?<=\{)[^{}\n]*\}|(?<=<)[^<>\n]*>)"
)
SEPARATORS = re.compile(
    r"[;；，、。/:：|·①-⑳,\d](?:(?<![,\d])|(?<=,)(?!\d{3})|(?<=\d)\d?．|(?<=\d)(?<![\w.]\d)\d?[.)](?!\d))"
)
PUNCTUATION = ' \t.!?！？…"“”《》「」()（）[]#*~=-–—'

# The conventions of definitions in English, and in Chinese.
POINTER = re.compile(r"\b(?:SA|[Ss]ee also|[Cc]f\.|[Ss]yn\.|e\.g\.) [^;]*|(?<!\w)例?如[:：。\u0f40-\u0fbc][^。]*")
ENGLISH = re.compile(r" (?:of|the) |[\t\n] ?(?:to|the) ")
ALTERNATIVE = re.compile(r" or (?=(?:to )?\w+ *[\t\n])")
ENGLISH_OPENING = re.compile(
    r"\n(?=[abefklnst])(?:(?:lit|fig|esp)\. )?(?:to )?(?:be |become )?(?:an? |the )?"
    r"(?:(?:kind|type|sort|species|name) of (?:an? )?)?"
)
ENGLISH_FILLER = re.compile(r" (?:sb's|sb|sth|etc|oneself|one's)\b\.?|\b(?:e\.g|i\.e)\b\.?|\betc\b")
CHINESE_FILLER = re.compile(r"一种(?<=\n..)(?=..)|的(?<=...)(?:[别异]名|[敬尊]称)?(?=\n)|地(?<=....)(?=\n)")
GRAMMAR = re.compile(
    r"为?(?:[的和及与、]?(?:过去|未来|未來|命令|现在|[他自]动|命式令)式?(?=[式为和及与、。，\0]|$))+式?为?"
)
CITED = re.compile(r"(?:参看|都是|[又原即也或]?[为作见]|[同即代或和及与])?\0(?:的\w{0,3}[写体语称名格词音]|同)?")
FUNCTION_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a about after against all an and any as at away back be become been being by can do does down each for from
        get give go has have having he her his how i if in into is it its make me more much my no not of off on one
        one's only or other out over own person put so some someone something such take than that the their them there
        thing things this through to too under up upon used very was way well what when which who will with without
        you your""",
    )
)


def without_brackets(text: str) -> str:
    """Drop what is in brackets, to a depth of three. No bracket spans lines."""
    for _ in range(3):
        text, count = BRACKETS.subn("", text)
        if not count:
            break
    return text


def listed(cell: str) -> list[str]:
    """The terms of a cell such as "1. bank (money); shore"."""
    terms = (part.strip(PUNCTUATION) for part in SEPARATORS.split(without_brackets(cell)))
    return [term for term in terms if term]


def read_prose(definition: str, script: re.Pattern[str] | None) -> tuple[str, Sequence[str]]:
    """A definition without its notes and examples, and its cross-references: the words in the headwords' `script`."""
    definition = POINTER.sub("", without_brackets(definition))
    if script and (references := script.findall(definition)):
        return CITED.sub(";", GRAMMAR.sub("", script.sub("\0", definition))), references
    return definition, ()


class Glossary(NamedTuple):
    """Entry `i` gives `headwords[entry_headwords[i]]` the definition `entry_definitions[i]` and its references."""

    headwords: Words  # folded
    definitions: Sequence[str]  # one line each, with no brackets
    references: Sequence[Sequence[str]]
    entry_headwords: np.ndarray
    entry_definitions: np.ndarray

    def block(self, languages: tuple[str, str], max_words: int) -> Block:
        """Pair each headword with the short phrases of its definitions.

        A headword with no definition borrows that of the word it refers to. One that only phrases translate is also
        paired, more weakly, with their content words.
        """
        cited = Words.of(word for words in self.references for word in words).folded()
        headwords, ids = Words.joined([self.headwords, cited]).distinct()
        heads, cited_ids = ids[self.entry_headwords], ids[len(self.headwords) :]
        phrases, definitions, phrase_ids = _phrases(self.definitions)
        rows, found = join(self.entry_definitions, definitions)
        pairs = Pairs(heads[rows], phrase_ids[found], np.ones(len(rows)))
        rows, found = join(self.entry_definitions, _owners(self.references))
        pairs = _with_borrowed(pairs, heads[rows], cited_ids[found], len(headwords))

        lengths = np.fromiter(map(_length, phrases), np.int32, len(phrases))
        translated = np.bincount(pairs.left[lengths[pairs.right] == 1], minlength=len(headwords)) > 0
        parts = _paired_with_parts(select(pairs, ~translated[pairs.left]), list(phrases), lengths == 1)
        both = zip(select(pairs, lengths[pairs.right] <= max_words), parts, strict=True)
        return Block(languages, headwords, phrases, Pairs(*map(np.concatenate, both)))


def _owners(groups: Sequence[Sequence[object]]) -> np.ndarray:
    """For each item of the groups laid end to end, the number of its group."""
    return np.repeat(np.arange(len(groups)), np.fromiter(map(len, groups), np.int64, len(groups)))


def _phrases(definitions: Sequence[str]) -> tuple[Words, np.ndarray, np.ndarray]:
    """The distinct phrases without the words around their meaning, and each occurrence's definition and phrase."""
    text = SEPARATORS.sub("\t", "\n".join(definitions) + "\n")
    english = len(ENGLISH.findall("\n" + text)) > 0.02 * (text.count("\t") + len(definitions))
    written, cells, widths, _ = split_cells([ALTERNATIVE.sub("\t", text) if english else text], "\t")
    text = "\n".join(["", *(phrase.strip(PUNCTUATION) for phrase in Words(*written)), ""]).lower()
    if english:  # In Spanish, "a" belongs to the phrase.
        text = ENGLISH_FILLER.sub("", ENGLISH_OPENING.sub("\n", text))
    trimmed = (line.strip(PUNCTUATION) for line in CHINESE_FILLER.sub("", text).split("\n")[1:-1])
    phrases, ids = Words.of("" if len(own) < 3 and own.isdigit() else own for own in trimmed).folded().distinct()
    filled = ids[cells] > 0
    return phrases, np.repeat(np.arange(len(widths)), widths)[filled], ids[cells[filled]]


def _with_borrowed(pairs: Pairs, citing: np.ndarray, cited: np.ndarray, size: int) -> Pairs:
    """References work both ways, since a verb's entry lists tenses that have no entry. Chains of two are followed."""
    words, others = np.concatenate([citing, cited]), np.concatenate([cited, citing])
    for _ in range(2):
        undefined = np.bincount(pairs.left, minlength=size)[words] == 0
        rows, found = join(others[undefined], pairs.left)
        pairs = unique_pairs([pairs, Pairs(words[undefined][rows], pairs.right[found], pairs.weight[found])])
    return pairs


def _paired_with_parts(pairs: Pairs, phrases: list[str], is_word: np.ndarray) -> Pairs:
    """Each headword with the content words of its phrases, weighing more for each phrase that has the word."""
    words = {phrases[number]: number for number in np.flatnonzero(is_word).tolist()}
    used, phrase_ids = np.unique(pairs.right, return_inverse=True)
    parts = [_parts(phrases[number], words) for number in used.tolist()]
    rows, found = join(phrase_ids, _owners(parts))
    right = np.array([word for group in parts for word in group], np.int32)[found]
    left, right, counts = unique_pairs([Pairs(pairs.left[rows], right, pairs.weight[rows])], add=True)
    return Pairs(left, right, np.minimum(PART_WEIGHT * counts, 1))


def _length(phrase: str) -> int:
    """The number of words, estimated where they are not written apart."""
    return max(1, len(phrase) // 2) if not phrase.isascii() and UNSPACED.search(phrase) else phrase.count(" ") + 1


def _parts(phrase: str, words: dict[str, int]) -> list[int]:
    """The few content words of a phrase that are translations elsewhere in the glossary. A description has none."""
    if not phrase.isascii() and UNSPACED.search(phrase):
        parts, start = [], 0
        while start < len(phrase):
            size = next((size for size in (3, 2) if phrase[start : start + size] in words), 1)
            parts.append(phrase[start : start + size])
            start += size
        parts = [part for part in parts if len(part) > 1]
    else:
        parts = [word for word in phrase.split() if word not in FUNCTION_WORDS]
    return [words[part] for part in parts if part in words] if len(parts) <= MAX_PARTS else []
