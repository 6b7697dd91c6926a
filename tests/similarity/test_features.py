import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda.similarity.features import FeatureTable, describe, features_of
from gensim_jointlda.similarity.numerals import numbers_in


@pytest.mark.parametrize(
    ("token", "expected"),
    [
        ("parliament", ["parliament", "parl-"]),
        ("Económico", ["económico", "econ-"]),
        ("european_union", ["european union", "euro-", "unio-"]),
        ("银行", ["银行", "银", "行"]),
        ("དངུལ་ཁང་", ["དངུལ་ཁང", "དངུལ", "ཁང"]),
        ("2014", []),
        ("", []),
    ],
)
def test_a_token_gives_itself_and_its_parts(token, expected):
    assert [describe(feature)[0] for feature in features_of(token)] == expected


def test_counts_become_levels_and_a_query_adds_no_feature():
    table = FeatureTable([])
    (levels,) = table.levels([[["cat"] * count for count in (1, 2, 3, 4, 7, 8, 500)]])
    assert levels[:, [table.names.index("cat")]].toarray().ravel().tolist() == [1, 2, 2, 3, 3, 4, 4]
    fields = table.levels([[["dog", "cat"], []], [[], []], [[], ["cat"]]], len(table))
    assert [field.toarray().tolist() for field in fields] == [[[1, 1], [0, 0]], [[0, 0], [0, 0]], [[0, 0], [1, 1]]]
    assert list(pickle.loads(pickle.dumps(table)).names) == list(table.names)
    assert len(table) == 2


@pytest.mark.parametrize(
    "text",
    ["2014-05-03", "5/3/2014", "03.05.2014", "２０１４年５月３日", "二〇一四年五月三日", "༢༠༡༤ལོའི་ཟླ་༥ཚེས་༣", "٢٠١٤/٥/٣"],
)
def test_a_date_is_the_same_in_any_digits_and_order(text):
    assert numbers_in(text) == ["2014", "2014-3-5", "3", "5"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,500 or 1.500", ["1500", "1500"]),
        ("3,5 % and 3.5%", ["3.5", "3.5"]),
        ("三百二十五", ["325"]),
        ("两万三千", ["23000"]),
        ("一亿二千万", ["120000000"]),
        ("十五", ["15"]),
        ("一起，统一", []),
        ("2014 45 50", ["2014", "45", "50"]),
    ],
)
def test_numbers(text, expected):
    assert numbers_in(text) == expected


@given(st.text("0123456789.,-/ ༠༡٣５²〇零一两十百万亿億月日a") | st.text())
def test_any_text_gives_plain_digits(text):
    assert all(set(number) <= set("0123456789.-") for number in numbers_in(text))


@given(st.lists(st.text("abcdeéñßışςόйжǆŉªʰÉİ _-1\u0301\u00ad银", max_size=7) | st.text(max_size=5)))
def test_compiled_features_are_those_of_the_definition(tokens):
    table = FeatureTable(["topic"])
    shares = table.shares(tokens)
    rows = np.split(shares.indices, shares.indptr[1:-1]) if tokens else []
    assert [tuple(table.names[feature] for feature in row) for row in rows] == list(map(features_of, tokens))


def test_every_letter_of_the_compiled_table_has_the_stem_of_the_definition():
    tokens, table = [f"a{chr(code)}{chr(code)}bc" for code in range(0x600)], FeatureTable([])
    found = [table.names[feature] for feature in table.shares(tokens).indices]
    assert found == [feature for token in tokens for feature in features_of(token)]
