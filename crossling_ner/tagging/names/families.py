"""Which types are of people, places and organisations, under the names that tag sets give them."""

from functools import lru_cache

import regex

PERSON, PLACE, ORGANISATION = "person", "place", "organisation"

_TYPES = {
    PERSON: "per pers person persons people persname prs",
    PLACE: "loc location locations gpe place places placename geo fac facility city town village "
    "settlement country region river lake mountain",
    ORGANISATION: "org orgname organisation organization organisations organizations company "
    "institution",
}
_FAMILIES = {word: family for family, words in _TYPES.items() for word in words.split()}


@lru_cache(maxsize=1024)
def family_of(entity_type: str) -> str | None:
    """`PERSON`, `PLACE`, `ORGANISATION` or None. A subtype, as in `LOC.river`, is passed over."""
    return _FAMILIES.get(regex.split(r"\P{L}", entity_type.casefold())[0])
