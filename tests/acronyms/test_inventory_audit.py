import runpy
from collections import Counter
from pathlib import Path

import pytest

from vivalex.errors import VivalexError

ROOT = Path(__file__).parents[2]
HEADER = "lang\tacronym\texpansion\tverdict\n"


@pytest.fixture(scope="module")
def audit():
    return runpy.run_path(str(ROOT / "scripts" / "audit_inventories.py"))["main"]


def test_rates_have_wilson_intervals(audit, tmp_path, capsys):
    verdicts = ["Right"] * 9 + ["doubtful"]
    (tmp_path / "a.tsv").write_text(HEADER + "".join(f"fr\tZQ\tzone\t{v}\n" for v in verdicts))
    audit(tmp_path / "a.tsv")
    assert capsys.readouterr().out.splitlines()[3:] == [
        "  wrong: 0/10, 0.0% (95% interval 0.0% to 27.8%)",
        "  wrong or doubtful: 1/10, 10.0% (95% interval 1.8% to 40.4%)",
    ]


def test_a_missing_verdict_is_refused(audit, tmp_path):
    (tmp_path / "a.tsv").write_text(HEADER + "es\tZQ\tzona\t\n")
    with pytest.raises(VivalexError, match="line 2: the verdict"):
        audit(tmp_path / "a.tsv")


def test_the_seed_decides_the_sample(audit, capsys):
    def draw(seed):
        audit(draw=True, seed=seed, size=5)
        return capsys.readouterr().out.splitlines()[1:]

    assert draw(1) == draw(1) != draw(2)
    assert Counter(row[:2] for row in draw(1)) == {"es": 5, "en": 5, "fr": 5}
