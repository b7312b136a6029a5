"""A project whose documents a model has read, without any model, and a user who reviews it."""

import csv
import io

from crossling_ner.workbench.readings import store_readings
from crossling_ner.workbench.rounds import Round, latest_round, store_round
from tests.tagging.marked_tables import tagged
from tests.workbench.conftest import User


class Reviewer(User):
    """Documents are given as `[Amina|PER] alifika.`, with the names that the model finds."""

    def __init__(self, http, bench):
        super().__init__(http)
        self.learner, self.project, self.marked = bench.learner, bench.project, {}

    def bring(self, *documents, read=True):
        self.learner.stop()
        self.send("PUT", "settings", {"language": "Swahili", "learn_unasked": False})
        for marked in documents:
            self.add("documents", f"{len(self.marked)}.txt", tagged(marked).text)
            self.marked[tagged(marked).text] = marked
        if read:
            self.read()

    def read(self, *anew):
        """A new model reads all the documents, and some of them `anew` in another way."""
        self.marked |= {tagged(marked).text: marked for marked in anew}
        texts = dict(map(tuple, self.project.rows("SELECT id, text FROM documents")))
        found = {
            key: [(e.start, e.end, e.type, 0.9) for e in tagged(self.marked[text]).entities]
            for key, text in texts.items()
        }
        with self.project.transaction():
            store_round(self.project, Round(0, 0, 0, 0, {}, "", 0), {}, {})
            store_readings(self.project, latest_round(self.project).id, texts, found)

    def rows(self, **query):
        names = self.get("names", **query)["names"]
        return [(row["name"], row["type"], row["count"], row["status"]) for row in names]

    def view(self, name):
        (row,) = (row for row in self.get("names")["names"] if row["name"] == name)
        return self.get(f"names/{row['entity']}")

    def judge(self, name, verdict, **more):
        return self.send("PUT", f"names/{self.view(name)['entity']}", {"verdict": verdict, **more})

    def post(self, route, name, content):
        content = content.encode() if isinstance(content, str) else content
        return self.http.post(f"/api/{route}", params={"name": name}, content=content)

    def download(self, file):
        response = self.http.get(f"/downloads/{file}")
        assert response.status_code == 200, response.text
        return response

    def table(self, file="names.csv"):
        return list(csv.DictReader(io.StringIO(self.download(file).content.decode("utf-8-sig"))))
