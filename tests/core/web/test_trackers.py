import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipline.core.archive.keys import url_key
from tipline.core.web.addresses import page_key
from tipline.core.web.trackers import without_trackers

TRACKERS = ["itm_source=home", "utm_medium=", "at_campaign=64", "mc_cid=1", "msclkid=2", "_gl=1*a", "amp;utm_term=x"]
OWN = ["id=7", "pk_id=3", "at_date=2024", "ns_id=5", "ample=1", "q=a%20b+c", "item=utm_"]


@given(st.lists(st.sampled_from(TRACKERS + OWN), min_size=1), st.sampled_from(["", "#top", "#a?utm_source=x"]))
def test_trackers_go_and_the_rest_stays_letter_for_letter(pairs, fragment):
    own = "&".join(pair for pair in pairs if pair in OWN)
    tracked, clean = f"https://a.lk/%E0%B6%85?{'&'.join(pairs)}", f"https://a.lk/%E0%B6%85{own and '?'}{own}"
    assert without_trackers(tracked + fragment) == clean + fragment
    assert (page_key(tracked), url_key(tracked)) == (page_key(clean), url_key(clean))


@pytest.mark.parametrize("pair", OWN)
@pytest.mark.parametrize("key", [page_key, url_key])
def test_a_parameter_that_only_looks_like_a_tracker_names_another_page(key, pair):
    assert key(f"https://a.lk/news?{pair}") != key("https://a.lk/news")
