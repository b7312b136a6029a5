"""GeoJSON: the places, for a map."""

import logging
from pathlib import Path

from crossling_ner.errors import locate
from crossling_ner.safe_writing import written_whole
from crossling_ner.tagging.names.exports.contents import (
    GENERATOR,
    coordinates,
    filled_columns,
    published,
)
from crossling_ner.tagging.names.families import PLACE, family_of
from crossling_ner.tagging.names.table import NameTable

logger = logging.getLogger(__name__)


def write_geojson(table: NameTable, out: Path, unfinished: str = "") -> None:
    """A point for each row that has coordinates. Any other place is there with no geometry."""
    import geojson

    features = []
    for name in published(table):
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
    about = {"generator": GENERATOR} | ({"unfinished": unfinished} if unfinished else {})
    with written_whole(out) as file:
        geojson.dump(about | geojson.FeatureCollection(features), file, ensure_ascii=False)
    if not any(feature.geometry for feature in features):
        advice = "add --link geonames, or a register with the columns latitude and longitude"
        logger.warning(locate(f"no place has coordinates; {advice}", out))
