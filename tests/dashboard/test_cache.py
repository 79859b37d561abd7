import pytest

from regression_pca.dashboard.cache import Cache


def test_the_least_recently_used_go_first_but_never_the_newest_two():
    dropped = []
    cache = Cache(10, dropped.append)
    for key, weight in (("a", 4), ("b", 4), ("a", 4), ("c", 4), ("huge", 50), ("vast", 50)):
        cache.get(key, lambda key=key: key, lambda _, weight=weight: weight)
    assert dropped == ["b", "a", "c"]
    assert cache.get("huge", pytest.fail, len) == "huge"


def test_a_failure_is_not_kept():
    cache = Cache(10)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0, abs)
    assert cache.get("key", lambda: 2, abs) == 2
