"""Write the scorecard: every claim of both papers, with our estimate and a verdict."""

from collections import Counter
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

import jinja2
import pandas as pd

from coevo.atomic import replacing
from coevo.design import distinct
from coevo.paper import claims, figures, tables
from coevo.paper.study import Runner, Study
from coevo.paper.verdicts import RULE, VERDICTS, Claim
from coevo.recognition.claims import claims as recognition_claims
from coevo.stats.pathways import ASSUMPTIONS
from coevo.text import show_interval

_TOPICS = (
    claims.timing,
    claims.mediation,
    claims.scale,
    claims.composition,
    claims.exploration,
    claims.recommenders,
    claims.learning,
    claims.ablations,
    claims.correlations,
    claims.dynamics,
)


def write_scorecard(run: Runner, docs: Path) -> Path:
    """Run every experiment, and write replication.md and its images into the folder `docs`."""
    study = Study.gather(run)
    topics = {topic.__name__: list(topic(study)) for topic in _TOPICS}
    topics["recognition"] = list(recognition_claims(run))
    figures.draw_all(study, docs / "images")
    source = files("coevo.paper").joinpath("replication.md.jinja").read_text(encoding="utf-8")
    template = jinja2.Template(source, undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
    text = template.render(
        claims={name: markdown(_claim_table(each)) for name, each in topics.items()},
        tally=markdown(_tally(topics)),
        table=lambda name: markdown(getattr(tables, name)(study)),
        rule=RULE,
        assumptions=ASSUMPTIONS,
        runs=sum(distinct(each).sizes["run"] for each in study),
        version=study.main.attrs["program_version"],
    )
    page = docs / "replication.md"
    with replacing(page) as draft:
        draft.write_text(text, encoding="utf-8")
    return page


def _claim_table(listed: Iterable[Claim]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Claim": claim.text,
            "Paper": claim.paper,
            "Ours": show_interval(
                *claim.ours, claim.percent, signed=bool(claim.sign) or 0 in claim.band
            ),
            "Verdict": claim.verdict,
        }
        for claim in listed
    )


def _tally(topics: dict[str, list[Claim]]) -> pd.DataFrame:
    rows = []
    for name, listed in topics.items():
        counts = Counter(claim.verdict for claim in listed)
        link = f"[{name.capitalize()}](#{name})"
        rows.append({"Claims about": link, **{each: counts[each] or "" for each in VERDICTS}})
    return pd.DataFrame(rows)


def markdown(frame: pd.DataFrame) -> str:
    rows = [list(frame.columns), ["---"] * len(frame.columns), *frame.astype(str).values.tolist()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
