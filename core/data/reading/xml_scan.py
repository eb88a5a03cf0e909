"""One pass over an XML file in a zip archive, keeping nothing."""

import zipfile
from collections.abc import Callable
from xml.parsers import expat

Attributes = dict[str, str]


def scan(
    archive: zipfile.ZipFile,
    member: str,
    start: Callable[[str, Attributes], None],
    text: Callable[[str], None] | None = None,
    thinned: Callable[[bytes], bytes] = bytes,
) -> None:
    """Call `start` for each element, and `text` for each stretch of text. `thinned` may drop some from a block."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, text
    with archive.open(member) as stream:
        while block := stream.read(2**16):
            parser.Parse(thinned(block))
