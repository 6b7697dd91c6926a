import warnings

import pytest

pytest.importorskip("matplotlib").use("Agg")


@pytest.fixture(autouse=True)
def close_figures():
    from matplotlib import pyplot

    yield
    pyplot.close("all")


def labels_of(axes):
    return [label.get_text() for label in axes.get_yticklabels()]


def test_a_topics_words_side_by_side(trained):
    for axes, language in zip(trained.plot_topic(2, topn=5).axes, trained.languages, strict=True):
        widths = [bar.get_width() for bar in axes.patches]
        assert list(zip(labels_of(axes), widths, strict=True)) == trained.view(language).show_topic(2, 5)


def test_language_shares(trained):
    axes = trained.plot_language_shares().axes[0]
    topics = [int(label.split()[0]) for label in labels_of(axes)]
    shares = trained.topic_language_shares()[topics]
    assert [bar.get_width() for bar in axes.patches] == pytest.approx(shares.T.ravel())
    assert [bar.get_x() for bar in axes.containers[1]] == pytest.approx(shares[:, 0])


def test_convergence(trained):
    assert list(map(tuple, trained.plot_convergence().axes[0].lines[0].get_xydata())) == trained.history


def test_dollar_signs_are_not_mathematics(plant):
    model, _ = plant({"en": [["$\\nonsense$", "b"]]})
    model.topic_names[0] = "$\\frac$"
    figure = model.plot_topic(0)
    figure.canvas.draw()
    assert "$\\nonsense$" in labels_of(figure.axes[0])


def test_installed_fonts_are_found_for_other_scripts(plant):
    from matplotlib import font_manager

    if not any("Tibetan" in font.name for font in font_manager.fontManager.ttflist):
        pytest.skip("needs a Tibetan font")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        plant({"bo": [["ཁྱི", "རྟ"]]})[0].plot_topic(0).canvas.draw()
    assert [warning for warning in caught if "Glyph" in str(warning.message)] == []
