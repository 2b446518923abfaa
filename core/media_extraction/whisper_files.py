"""A published Whisper model, converted once for CTranslate2. Converting needs torch, so it runs as its own process."""

import sys
from pathlib import Path

from tipline.core.models.revisions import revision


def _convert(name: str, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter
    from transformers import AutoFeatureExtractor, AutoTokenizer

    commit = revision(name)
    TransformersConverter(name, revision=commit).convert(str(folder), quantization="int8", force=True)
    # Saved, not copied: many fine-tuned models publish no tokenizer.json.
    AutoTokenizer.from_pretrained(name, revision=commit).backend_tokenizer.save(str(folder / "tokenizer.json"))
    AutoFeatureExtractor.from_pretrained(name, revision=commit).save_pretrained(folder)


if __name__ == "__main__":
    try:
        _convert(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}")
