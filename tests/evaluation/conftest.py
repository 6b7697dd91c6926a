import pytest

from gensim_jointlda import JointLdaModel
from gensim_jointlda.text.sample import sample_concepts, sample_texts


@pytest.fixture(scope="session")
def training():
    return {language: documents[::2] for language, documents in sample_texts().items()}


@pytest.fixture(scope="session")
def held_out():
    return {language: documents[1::2] for language, documents in sample_texts().items()}


@pytest.fixture(scope="session")
def model(training):
    return JointLdaModel.from_texts(training, sample_concepts(), num_topics=6, sweeps=100, random_state=0, workers=1)
