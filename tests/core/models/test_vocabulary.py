import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from tipline.core.models.prepared import model_folder
from tipline.core.models.vocabulary import encoder_in, whole
from tipline.settings import Settings

TEXTS = st.text() | st.text("aeinost ñí.!?12\nපාසල්‍රය😀漢[SEP]</s>", max_size=200)


@pytest.fixture(scope="module", params=["multilingual", "nli", "reranker"])
def encoders(request, models):
    network = getattr(models, request.param).network
    network.load()
    folder = model_folder(network.name, Settings.load().cache)
    return encoder_in(folder, 64), whole(Tokenizer.from_file(str(folder / "tokenizer.json")), 64)


@given(st.lists(st.tuples(TEXTS, st.none() | TEXTS), min_size=1, max_size=3))
@example([("El paro subió un 12%!!!!!!!", "හෙට පාසල් වසා දමයි"), ("x" * 300, None), ("", ""), ("a\0b", None)])
def test_a_vocabulary_on_disk_splits_as_the_whole_one_does(encoders, texts):
    on_disk, in_memory = encoders
    assert on_disk(texts) == in_memory(texts)
