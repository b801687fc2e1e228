"""How well the themes agree with people's codes, and what indexing costs.

    python -m benchmarks.themes agreement [CODED.csv | --own] [--model NAME]
    python -m benchmarks.themes codebook [CODED.csv | --own] [--model NAME]    # the codes' names are the codebook
    python -m benchmarks.themes cost [--times 1 10] [--model NAME | --count-calls]

A coded file has the columns question_id, question, response and codes (separated by ";"). By default it is the shared
coded survey. `--own` takes the model-labelled answers in themes_own.toml.
"""

import argparse
import csv
import json
import random
import statistics
import tempfile
import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from interviewer.models.connect import connect
from interviewer.models.embedding import find_embedder
from interviewer.models.interface import Decision, Embedder, Model, Prompt
from interviewer.staff.loading.loader import load
from interviewer.staff.records import Records
from interviewer.themes import MindMap
from interviewer.themes.prompts import tasks

CODED = Path(__file__).parents[2] / "shared" / "data" / "coded_survey_flaky_tests.csv"
OWN = Path(__file__).with_name("themes_own.toml")
SEEDS = 10

Rows = list[dict[str, str]]


@dataclass(frozen=True)
class Score:
    question: str
    rows: int
    codes: int
    clusters: int
    themes: float
    baseline: float
    baseline_with_stop_words: float


class Hollow:
    """Answers at once in the right form, so that the calls of a large survey can be counted without running them."""

    name, digest, thinks, named = "hollow", "", False, 0

    def verbatim(self, prompt: Prompt, max_tokens: int, stop: object = ()) -> str:
        if prompt[0][1] == tasks()["name"]["system"]:
            self.named += 1
            return f"Theme {'x' * self.named}: Some answers."
        return f"neutral: {prompt[-1][1].rpartition('Answer: ')[2][:40].replace(';', '')}"

    def decide(self, prompt: Prompt, labels: object) -> Decision:
        return Decision({"Yes": 1})


def coded(file: Path = CODED) -> Rows:
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def own() -> Rows:
    sets = tomllib.loads(OWN.read_text(encoding="utf-8"))
    rows = [
        {"question_id": name, "question": each["ask"], "response": text, "codes": code}
        for name, each in sets.items()
        for code, texts in each["codes"].items()
        for text in texts
    ]
    return random.Random(0).sample(rows, len(rows))


@contextmanager
def loaded(rows: Rows, model: Model | None, embedder: Embedder | None) -> Iterator[tuple[MindMap, list[str]]]:
    """Each row is one interview, brought in by `load`. The product never sees the codes."""
    questions = {row["question_id"]: row["question"] for row in rows}
    with tempfile.TemporaryDirectory() as name:
        survey, answers, database = (Path(name) / file for file in ("survey.yaml", "answers.csv", "survey.db"))
        survey.write_text(json.dumps([{"id": key, "ask": ask} for key, ask in questions.items()]), encoding="utf-8")
        with answers.open("w", encoding="utf-8", newline="") as opened:
            writer = csv.DictWriter(opened, list(questions))
            writer.writeheader()
            writer.writerows({row["question_id"]: row["response"]} for row in rows)
        report = load(str(survey), answers, str(database), "benchmark")
        if len(report.loaded) != len(rows):
            raise SystemExit(f"Not every row was loaded: {report.rejected[:3]}")
        with Records(str(database)) as records:
            yield MindMap(records.archive, "survey", model, embedder), [row.interview_id for row in report.loaded]


def agreement(rows: Rows, model: Model | None, embedder: Embedder | None) -> list[Score]:
    """An answer's cluster is the theme of its main quote. Other answers are one cluster, and non-answers another."""
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import adjusted_mutual_info_score as ami

    with loaded(rows, model, embedder) as (mind_map, names):
        if faults := mind_map.update().notes:
            raise SystemExit(" ".join(faults))
        questions = mind_map.overview().questions
    scores = []
    for question in questions:
        groups = [*(theme.quotes for theme in question.themes), question.other, question.non_answers]
        found = {quote.interview_id: at for at, quotes in enumerate(groups) for quote in quotes if quote.main}
        single = [
            (row["response"], row["codes"], found[name])
            for row, name in zip(rows, names, strict=True)
            if row["question_id"] == question.question and row["codes"] and ";" not in row["codes"]
        ]
        texts, codes, clusters = zip(*single, strict=True)
        count, baselines = len(set(clusters)), []
        for stop_words in (None, "english"):
            points = TfidfVectorizer(stop_words=stop_words).fit_transform(texts)
            runs = (KMeans(count, random_state=seed).fit_predict(points) for seed in range(SEEDS))
            baselines.append(statistics.mean(ami(codes, run) for run in runs))
        scores.append(Score(question.question, len(codes), len(set(codes)), count, ami(codes, clusters), *baselines))
    return scores


def sorting(rows: Rows, model: Model | None, embedder: Embedder | None) -> Counter[str]:
    """Where the rows with one code go, when staff bring the names of the codes, with no definitions."""
    codes = defaultdict[str, dict[str, None]](dict)
    for row in rows:
        codes[row["question_id"]] |= dict.fromkeys(filter(None, map(str.strip, row["codes"].split(";"))))
    with loaded(rows, model, embedder) as (mind_map, names):
        for question, own_codes in codes.items():
            mind_map.editor(question).replace([(code.replace("_", " "), "") for code in own_codes])
        if faults := mind_map.update().notes:
            raise SystemExit(" ".join(faults))
        themes = mind_map.overview().themes
    found = {quote.interview_id: theme.name for theme in themes for quote in theme.quotes if quote.main}
    return Counter(
        "in no theme" if name not in found else "right" if found[name] == row["codes"].replace("_", " ") else "wrong"
        for row, name in zip(rows, names, strict=True)
        if row["codes"] and ";" not in row["codes"]
    )


def multiplied(rows: Rows, times: int) -> Rows:
    """Every sentence of every copy differs from all others, so nothing is saved by embedding a text only once."""
    from interviewer.themes.language import Text

    words, chance, made = (
        sorted({word for row in rows for word in row["response"].split() if word.isalpha()}),
        random.Random(0),
        [],
    )
    for row in rows * times:
        text = row["response"]
        sentences = [text[start:end].split(" ") for start, end in Text(text, "en").sentences() or [(0, len(text))]]
        varied = (" ".join([*parts[:-1], *chance.sample(words, 2), parts[-1]]) for parts in sentences)
        made.append(row | {"response": " ".join(varied)})
    return made


def cost(rows: Rows, times: int, model: Model | None, embedder: Embedder | None) -> str:
    rows = multiplied(rows, times) if times > 1 else rows
    with loaded(rows, model, embedder) as (mind_map, _):
        reached: dict[str, float] = {}
        start = time.perf_counter()
        update = mind_map.update(lambda stage, done, total: reached.update({stage: time.perf_counter()}))
        end = time.perf_counter()
        again = mind_map.update()
        repeated = time.perf_counter() - end
        themes = mind_map.overview().themes
    read = reached["Reading answers"]
    return (
        f"{len(rows)} answers: {update.embedded} texts embedded and {update.model_calls} model calls. "
        f"Read in {read - start:.1f} s, and sorted into {len(themes)} themes in {end - read:.1f} s. "
        f"Again: {again.embedded} texts, {again.model_calls} calls, {repeated:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["agreement", "codebook", "cost"])
    parser.add_argument("file", nargs="?", type=Path, default=CODED)
    parser.add_argument("--own", action="store_true")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--model", default="none")
    parser.add_argument("--count-calls", action="store_true")
    asked = parser.parse_args()
    rows, embedder = own() if asked.own else coded(asked.file), find_embedder()
    print(f"Embeddings: {embedder.name if embedder else 'none'}")
    if asked.what == "cost":
        for times in asked.times:
            model = cast("Model", Hollow()) if asked.count_calls else connect(asked.model)
            print(cost(rows, times, model, embedder), flush=True)
        return
    if asked.what == "codebook":
        print(dict(sorting(rows, connect(asked.model), embedder)))
        return
    scores = agreement(rows, connect(asked.model), embedder)
    figures = [(score.themes, score.baseline, score.baseline_with_stop_words) for score in scores]
    print("| Question | Rows | Codes | Clusters | Themes | TF-IDF | TF-IDF without stop words |")
    for score, own_figures in zip(scores, figures, strict=True):
        counts = f"| {score.question} | {score.rows} | {score.codes} | {score.clusters} |"
        print(counts, *(f"{figure:.3f} |" for figure in own_figures))
    print("| Mean | | | |", *(f"{statistics.mean(column):.3f} |" for column in zip(*figures, strict=True)))


if __name__ == "__main__":
    main()
