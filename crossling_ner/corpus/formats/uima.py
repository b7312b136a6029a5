"""UIMA's CAS, as INCEpTION exports it: XMI, JSON 0.4 and the older JSON. All count UTF-16 units."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from crossling_ner.corpus.formats.fields import JsonRow, strings
from crossling_ner.corpus.formats.layers import choose_layer, is_candidate
from crossling_ner.corpus.formats.tagged_file import Contents, TaggedFile
from crossling_ner.corpus.formats.xml_events import root_element, xml_events
from crossling_ner.corpus.offsets import to_code_points
from crossling_ner.corpus.overlaps import first_that_fit
from crossling_ner.corpus.sentence import Span
from crossling_ner.corpus.shapes import UNTYPED, Extent, Mark, MarkedText, Place

NAME = "UIMA CAS"
_MAIN_VIEW = "_InitialView"
_NOT_FEATURES = ("id", "sofa", "begin", "end")
_ENTITY_TYPE = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"


class _Structure(NamedTuple):
    type: str
    """In full, as in `uima.cas.Sofa`."""
    features: dict[str, Any]
    line: int | None = None


def fits(file: TaggedFile) -> bool:
    return root_element(file) == "XMI"


def read(file: TaggedFile) -> Contents:
    structures = (
        _Structure(f"{_package(event.namespace)}.{event.value}", event.attributes, event.line)
        for event in xml_events(file)
        if event.kind == "start"
    )
    return Contents(f"{NAME} XMI", [_marked_text(list(structures), file, file.place())])


def _package(namespace: str) -> str:
    """`uima.cas` for `http:///uima/cas.ecore`."""
    return namespace.removeprefix("http:///").removesuffix(".ecore").replace("/", ".")


def fits_row(row: dict[str, Any]) -> bool:
    return "%FEATURE_STRUCTURES" in row or "_views" in row


def read_rows(rows: Iterable[JsonRow], file: TaggedFile) -> Iterator[MarkedText]:
    for place, row in rows:
        structures = _older_structures(row) if "_views" in row else _structures(row)
        yield _marked_text(list(structures), file, place)


def _structures(cas: dict[str, Any]) -> Iterator[_Structure]:
    for entry in cas["%FEATURE_STRUCTURES"]:
        features = {key: value for key, value in entry.items() if key[0] not in "%@#"}
        ids = {"id": entry.get("%ID"), "sofa": entry.get("@sofa")}
        yield _Structure(entry["%TYPE"], features | ids)


def _older_structures(cas: dict[str, Any]) -> Iterator[_Structure]:
    types = cas.get("_context", {}).get("_types", {})
    shared = cas.get("_referenced_fss", {})

    def full_name(name: str) -> str:
        built_in = "uima." + name  # without the context, only the usual layer can be told
        return types.get(name, {}).get("_id", _ENTITY_TYPE if name == "NamedEntity" else built_in)

    for number, entry in shared.items():
        if entry.get("_type") == "Sofa":
            yield _Structure("uima.cas.Sofa", {**entry, "id": number})
    for view in cas["_views"].values():
        for name, entries in view.items():
            for entry in entries:
                features = entry if isinstance(entry, dict) else shared[str(entry)]
                features = {key: value for key, value in features.items() if key != "_type"}
                yield _Structure(full_name(name), features)


def _marked_text(structures: list[_Structure], file: TaggedFile, place: Place) -> MarkedText:
    sofas = [each.features for each in structures if "sofaString" in each.features]
    if not sofas:
        raise place.error("this CAS has no text in it; export it again")
    sofa = next((each for each in sofas if each.get("sofaID") == _MAIN_VIEW), sofas[0])
    (text,) = strings([sofa["sofaString"]], "sofaString")
    convert = to_code_points(text, "utf-16")

    def extent(structure: _Structure) -> Extent:
        offsets = [str(structure.features.get(key, 0)) for key in ("begin", "end")]
        start, end = (convert(int(each)) if each.isdecimal() else None for each in offsets)
        if start is None or end is None:
            raise place.at(structure.line).error(
                f"the offsets {' to '.join(offsets)} do not fit the text; export it again"
            )
        return start, end

    marked = MarkedText(text, [], place)
    own: dict[str, set[Extent]] = {"Token": set(), "Sentence": set()}
    annotations: dict[str, list[tuple[Extent, _Structure]]] = defaultdict(list)
    for structure in structures:
        short_name = structure.type.rpartition(".")[2]
        if short_name == "DocumentMetaData" and not file.name:
            marked.document = str(structure.features.get("documentTitle") or "") or None
        elif "end" not in structure.features or str(structure.features.get("sofa")) != str(
            sofa["id"]
        ):
            continue
        elif short_name in own:
            own[short_name].add(extent(structure))
        elif file.tagged and is_candidate(structure.type, file):
            layer = _ENTITY_TYPE if ".ner." in structure.type else structure.type
            annotations[layer].append((extent(structure), structure))
    marked.tokens, marked.sentences = _in_a_row(own["Token"]), _in_a_row(own["Sentence"])
    if file.tagged:
        layers = (pair for layer in annotations.items() for pair in _by_feature(*layer))
        marked.marks = choose_layer(dict(layers), file)
    return marked


def _in_a_row(extents: set[Extent]) -> list[Extent]:
    """In order, without empty ones, and without any that overlap an earlier one."""
    spans = (Span(start, end, "") for start, end in sorted(extents) if start < end)
    return [(start, end) for start, end, _ in first_that_fit(spans)]


def _by_feature(
    layer: str, annotations: list[tuple[Extent, _Structure]]
) -> Iterator[tuple[tuple[str, str], list[Mark]]]:
    """A layer's marks under each feature that holds words. A layer with none is its own type."""
    features = {
        name
        for _, structure in annotations
        for name, value in structure.features.items()
        if name not in _NOT_FEATURES and _is_word(value)
    } | ({"value"} if layer == _ENTITY_TYPE else set())
    for feature in sorted(features) or [""]:
        untyped = UNTYPED if feature else layer.rpartition(".")[2]
        marks = [
            Mark(
                start,
                end,
                str(each.features.get(feature) or "").strip() or untyped,
                None,
                each.line,
            )
            for (start, end), each in annotations
            if start < end
        ]
        yield (layer, feature), marks


def _is_word(value: Any) -> bool:
    """XMI writes references to other structures as numbers, and flags as text."""
    return (
        isinstance(value, str) and value not in ("true", "false") and any(map(str.isalpha, value))
    )
