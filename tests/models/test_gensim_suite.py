"""The tests that gensim installs, run on JointLdaModel."""

from types import SimpleNamespace

import numpy as np
import pytest
from gensim.test import test_coherencemodel, test_ldamodel, test_tmdiff

from gensim_jointlda import JointLdaModel

VARIATIONAL = {"test_passes", "test_sync_state"}
OLD_PICKLES = {
    "test_dtype_backward_compatibility",
    "test_model_compatibility_with_python_versions",
    "test_random_state_backward_compatibility",
}
SUITES = {test_ldamodel.TestLdaModel: 19, test_tmdiff.TestLdaDiff: 3, test_coherencemodel.TestCoherenceModel: 23}
CASES = [
    (suite, name)
    for suite in SUITES
    for name in dir(suite)
    if name.startswith("test") and name not in VARIATIONAL | OLD_PICKLES
]


def test_every_test_that_applies_is_run():
    assert all(sum(suite is owner for owner, _ in CASES) >= count for suite, count in SUITES.items())


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(("suite", "name"), CASES, ids=[f"{suite.__name__}.{name}" for suite, name in CASES])
def test_gensim(suite, name, monkeypatch):
    monkeypatch.setattr(test_ldamodel, "ldamodel", SimpleNamespace(LdaModel=JointLdaModel))
    monkeypatch.setattr(test_tmdiff, "LdaModel", JointLdaModel)
    monkeypatch.setattr(test_coherencemodel, "LdaModel", JointLdaModel)
    np.random.seed(0)  # noqa: NPY002 - gensim's tests give no seed, so models draw theirs from this generator.
    case = suite(name)
    case.setUp()
    assert isinstance(getattr(case, "model", None) or case.ldamodel, JointLdaModel)
    getattr(case, name)()
