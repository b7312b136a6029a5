"""Tables of names from texts such as `[Amina|PER] alifika [Mwanza|LOC].`"""

import re

from crossling_ner import Entity, TaggedText
from crossling_ner.corpus.documents import Details
from crossling_ner.tagging.names import NameTable


def tagged(marked):
    text, entities = "", []
    for plain, name, entity_type in re.findall(r"([^\[]*)(?:\[([^|]*)\|([^\]]*)\])?", marked):
        text += plain
        if name:
            entities.append(Entity(name, entity_type, len(text), len(text) + len(name), 0.9))
            text += name
    return TaggedText(text, entities, [])


def table_of(*documents, columns=(), **options):
    table = NameTable(**options)
    for number, marked in enumerate(documents):
        own = columns[number] if columns else {}
        table.add(f"/home/amina/letters/{number}.txt", tagged(marked), details=Details(own))
    return table


def row(table, name):
    (found,) = (each for each in table.names() if each.name == name)
    return found
