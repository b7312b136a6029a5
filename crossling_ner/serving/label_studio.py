"""The protocol in which Label Studio asks an ML backend for predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from xml.etree import ElementTree

from crossling_ner.corpus.formats.label_studio import label_studio_text
from crossling_ner.errors import UserError
from crossling_ner.tagging.annotation_tasks import label_studio_interface, label_studio_regions
from crossling_ner.tagging.passages import TaggedText

_MISSING = object()


@dataclass(frozen=True)
class Interface:
    """What a project's labelling interface calls things."""

    labels_name: str
    text_name: str
    field: str
    """The key of a task's `data` that holds its text."""
    labels: Mapping[str, str]
    """The project's label for each of the model's types that it has one for."""

    @classmethod
    def parse(cls, config: object, types: Sequence[str]) -> "Interface":
        """Read the XML `config` for a model of `types`. With none, it is that of `suggest`."""
        config = config or label_studio_interface(types)
        try:
            if not isinstance(config, str) or "<!DOCTYPE" in config:
                raise ValueError("expected a string that starts with <View>")
            view = ElementTree.fromstring(config)
        except (ElementTree.ParseError, ValueError) as error:
            raise UserError(f"the labelling interface cannot be read: {error}") from None
        fields = {text.get("name"): text.get("value", "") for text in view.iter("Text")}
        for control in view.iter("Labels"):
            text_name, labels = control.get("toName", ""), _labels_by_type(control, types)
            if text_name in fields and labels:
                return cls(
                    control.get("name", ""), text_name, fields[text_name].lstrip("$"), labels
                )
        raise UserError(
            f"the labelling interface has no <Labels> for a <Text> with any of {', '.join(types)}; "
            f'name a label so, or map it as in <Label value="Name" predicted_values="{types[0]}"/>'
        )

    def texts(self, tasks: object) -> list[str]:
        """The text of each of `tasks`. One that has none gets no entities, and the rest go on."""
        if not isinstance(tasks, list):
            raise UserError('expected a list as "tasks"')
        values = [self._value_in(task) for task in tasks]
        if values and all(value is _MISSING for value in values):
            raise UserError(f"tasks[0] has no string as data.{self.field}")
        return [label_studio_text(value) or "" for value in values]

    def _value_in(self, task: object) -> object:
        data = task.get("data") if isinstance(task, dict) else None
        if not isinstance(data, dict):
            return _MISSING
        # Label Studio stores the lines of a plain text file under a name of its own.
        return data.get(self.field, data.get("$undefined$", _MISSING))

    def prediction(self, result: TaggedText, model_version: str) -> dict[str, Any]:
        """Its score is that of the least sure entity, so that sorting by score finds the doubts."""
        entities = [
            replace(entity, type=self.labels[entity.type])
            for entity in result.entities
            if entity.type in self.labels
        ]
        return {
            "model_version": model_version,
            "score": min((entity.confidence for entity in entities), default=1.0),
            "result": label_studio_regions(entities, self.labels_name, self.text_name),
        }


def _labels_by_type(control: ElementTree.Element, types: Sequence[str]) -> dict[str, str]:
    labels = {}
    for label in control.iter("Label"):
        stored = label.get("alias") or label.get("value", "")
        for name in [label.get("value", ""), stored, *label.get("predicted_values", "").split(",")]:
            labels[name.strip().casefold()] = stored
    return {name: labels[name.casefold()] for name in types if name.casefold() in labels}
