import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipline.core.text.typed_links import typed_links

LINKS = {
    "www.example.org/a": "https://www.example.org/a",
    "example.org/b?x=1,2": "https://example.org/b?x=1,2",
    "https://example.org/wiki/Rice_(food)": "https://example.org/wiki/Rice_(food)",
    "http://example.org/ශ්‍රී/": "http://example.org/ශ්%E2%80%8Dරී/",
    "WWW.example.org": "https://WWW.example.org",
}


@given(
    st.lists(st.sampled_from([*LINKS]), min_size=1, unique=True),
    st.sampled_from(["{}", "<{}>", "({})", '"{}"', "“{}”", "- {}", "1. {}", "• {}", "{}.", "\u200e{}"]),
    st.sampled_from([" ", "\n", ", ", " , ", "; ", ",\n", " | "]),
)
def test_a_list_reads_the_same_however_it_is_typed(links, wrapping, separator):
    assert typed_links(separator.join(map(wrapping.format, links))) == tuple(LINKS[one] for one in links)


def test_a_comma_with_no_space_parts_two_links_and_a_copy_is_dropped():
    typed = "https://a.example/1,https://b.example;www.c.example,https://a.example/1"
    assert typed_links(typed) == ("https://a.example/1", "https://b.example", "https://www.c.example")


@pytest.mark.parametrize("typed", ["", ",", "the ministry", "javascript:alert(1)", "https://a.example ftp://b.example"])
def test_anything_that_is_no_web_address_spoils_the_list(typed):
    assert typed_links(typed) == ()
