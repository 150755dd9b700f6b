"""A picture as it is published, and where it stands."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

# How the identity starts of a picture that is in its source, and of one that a PDF draws.
EMBEDDED, DRAWN = "embedded", "drawn"


@dataclass(frozen=True)
class Image:
    """Encoded anew, so it holds nothing but what is seen."""

    webp: bytes = field(repr=False)
    width: int  # as it is shown, in a browser's pixels
    height: int
    is_cut_from_a_page: bool = False  # then its edges fall on other pixels when it moves

    @cached_property
    def name(self) -> str:
        return f"{hashlib.sha256(self.webp).hexdigest()[:16]}.webp"


@dataclass(frozen=True)
class Picture:
    identity: str  # as its entry's mark has it
    address: str = ""  # of its own file, as the source spells it
    description: str = ""
    image: Image | None = None  # None while it cannot be shown
    fingerprint: str = ""  # of its own file, by which it is compared where there is no image
    is_missing: bool = False  # its file is nowhere in the project
    offset: int = 0  # in its source
    is_in_a_line: bool = False
    caption: str = ""  # which is also a paragraph of its entry

    def __str__(self) -> str:
        return self.identity


def picture_path(image: Image) -> str:
    """From the top of a site."""
    return f"assets/pictures/{image.name}"
