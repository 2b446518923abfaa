"""Reads a rich message (Bot API 10.1): a tree of blocks, which python-telegram-bot leaves as plain JSON.

Nodes are read by their fields, not their types, so that a new kind of block or style keeps its words.
"""

from collections.abc import Iterator
from typing import Any

from tipline.bot.channels.messages import AttachmentReference, Content, Media

FILES: dict[str, tuple[Media, str]] = {
    "photo": ("photo", "image/jpeg"),
    "video": ("video", "video/mp4"),
    "animation": ("video", "video/mp4"),
    "audio": ("audio", "audio/mpeg"),
    "voice_note": ("audio", "audio/ogg"),
    "document": ("file", "application/octet-stream"),
}
"""By the block's field: the kind of media, and its type where none is declared."""


def rich_content(message: Any) -> Content:
    nodes = list(_nodes(message))
    files = [(name, node[name]) for node in nodes for name in FILES if node.get(name)]
    return Content(
        text="\n".join(line for line in _lines(message) if line.strip()),
        links=tuple(node["url"] for node in nodes if node.get("type") == "url" and node.get("url")),
        media=FILES[files[0][0]][0] if files else None,
        attachments=tuple(_attachment(name, file) for name, file in files),
    )


def _lines(block: Any) -> Iterator[str]:
    for name in ("summary", "text", "expression"):
        yield _plain(block.get(name))
    for inner in (*block.get("blocks", ()), *block.get("items", ())):
        yield from _lines(inner)
    for row in block.get("cells", ()):
        yield " ".join(map(_plain, row))
    for name in ("caption", "credit"):
        yield _plain(block.get(name))


def _plain(text: Any) -> str:
    """Rich text is a string, a list of rich texts, or a style around one."""
    if isinstance(text, list):
        return "".join(map(_plain, text))
    if isinstance(text, dict):
        return _plain(text.get("text") or text.get("alternative_text") or text.get("expression"))
    return text if isinstance(text, str) else ""


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else ():
        yield from _nodes(branch)


def _attachment(name: str, file: Any) -> AttachmentReference:
    if name == "photo":
        file = max(file, key=lambda size: size["width"] * size["height"])
    return AttachmentReference(reference=file["file_id"], media_type=file.get("mime_type") or FILES[name][1])
