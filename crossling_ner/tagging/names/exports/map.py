"""GeoJSON: the places, for a map."""

import logging
from pathlib import Path

from crossling_ner.errors import locate, shorten
from crossling_ner.safe_writing import written_whole
from crossling_ner.tagging.names.exports.contents import (
    GENERATOR,
    coordinate_cells,
    coordinates,
    credit_for,
    filled_columns,
    published,
)
from crossling_ner.tagging.names.families import PLACE, family_of
from crossling_ner.tagging.names.table import NameTable

logger = logging.getLogger(__name__)


def write_geojson(table: NameTable, out: Path, unfinished: str = "") -> None:
    """A point for each row that has coordinates. Any other place is there with no geometry."""
    import geojson

    names, features = published(table), []
    for name in names:
        point = coordinates(name)
        if point or family_of(name.type) == PLACE:
            properties = {
                key: getattr(name, key)
                for key in ("name", "type", "count", "documents", "variants", "entity", "status")
            }
            geometry = point and geojson.Point(point[::-1])
            features.append(
                geojson.Feature(name.entity, geometry, filled_columns(name) | properties)
            )
    notes = {"generator": GENERATOR, "unfinished": unfinished, "attribution": credit_for(names)}
    about = {key: note for key, note in notes.items() if note}
    with written_whole(out) as file:
        geojson.dump(about | geojson.FeatureCollection(features), file, ensure_ascii=False)
    if unread := [name for name in names if coordinate_cells(name) and not coordinates(name)]:
        example = f"{shorten(', '.join(coordinate_cells(unread[0])[0]))} for {unread[0].name}"
        fault = f"rows whose coordinates are not understood: {len(unread):,}, such as {example}"
        logger.warning(locate(f"{fault}; write both in degrees, as in -6.82 and 39.28", out))
    elif not any(feature.geometry for feature in features):
        advice = "add --link geonames, or a register with the columns latitude and longitude"
        logger.warning(locate(f"no place has coordinates; {advice}", out))
