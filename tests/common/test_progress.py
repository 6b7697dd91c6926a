import pytest

from gensim_jointlda.common.progress import progress_bar


@pytest.mark.parametrize(("show", "shown"), [(True, True), (None, False), (False, False)])
def test_quick_work_shows_a_bar_only_on_request_and_never_on_standard_output(show, shown, capsys):
    assert list(progress_bar(range(3), "Counting", " items", show=show)) == [0, 1, 2]
    printed = capsys.readouterr()
    assert not printed.out and ("Counting" in printed.err) == shown
