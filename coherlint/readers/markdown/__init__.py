"""Markdown and MDX, with what site generators add to them."""

from coherlint.document import Document, Source


def read(source: Source, text: str, mdx: bool = False) -> Document:
    from coherlint.readers.markdown.events import read_markdown

    return read_markdown(source, text, mdx)
