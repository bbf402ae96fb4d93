"""Make the battle tables in `data/votes/` from a clone of each origin: `python tools/make_votes CLONES`.

The folder CLONES holds them as `llmfao`, `vicuna80` and `pandalm`, at the commits that `data/README.md` gives.
"""

import argparse
import shutil
from pathlib import Path

import llmfao
import pandalm
import pandas as pd
import vicuna80
from upstream import Upstream

import stylevote as sv
from stylevote.provenance import HUMAN, JUDGE, Provenance
from stylevote.sources import codes
from stylevote.sources.files import prepared
from stylevote.sources.origin import SHIPPED_FOLDER
from stylevote.sources.secret import key_name

UPSTREAMS = {"llmfao": llmfao.UPSTREAM, "vicuna80": vicuna80.UPSTREAM, "pandalm": pandalm.UPSTREAM}
MEASURED = ["model_a", "model_b", "winner", "prompt", "response_a", "response_b", "topic"]


def battle_table(name: str, upstream: Upstream, clone: Path) -> pd.DataFrame:
    votes = upstream.read(clone).reset_index(drop=True)
    battles = sv.load(votes[MEASURED].assign(id=votes.index, turns=1), "corrected", labels=upstream.winners)
    kept = votes.iloc[battles.pop("id").astype(int)].reset_index(drop=True)

    # The origin is public, so the key need be no secret, and every machine gets the same codes.
    key = name.encode()
    is_human = kept[JUDGE] == HUMAN
    voters = kept["voter"].astype("string").where(is_human, kept[JUDGE])
    battles["prompt_id"] = codes.keyed(kept["prompt"], "prompt", key)
    battles.insert(battles.columns.get_loc("prompt_id"), "voter", codes.keyed(voters, "voter", key))
    battles.insert(battles.columns.get_loc("prompt_id") + 1, JUDGE, kept[JUDGE])

    measured = Provenance.of(battles)
    facts = {
        "name": name,
        "credit": upstream.credit,
        "sides": upstream.sides,
        "code_key": key_name(key),
        "labels": (JUDGE,),
        "model_judges": tuple(kept.loc[~is_human, JUDGE].unique()),
        "notes": (*upstream.notes, *measured.notes),
    }
    return measured.model_copy(update=facts).attach(battles)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python tools/make_votes", description=__doc__)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("--out", type=Path, default=SHIPPED_FOLDER, help="the folder to write to")
    arguments = parser.parse_args()
    for name, upstream in UPSTREAMS.items():
        if not (arguments.clones / name / upstream.licence).is_file():
            parser.error(f"{arguments.clones / name} must be a clone of {upstream.repository}")
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, upstream in UPSTREAMS.items():
        battles = battle_table(name, upstream, arguments.clones / name)
        prepared.write(battles, arguments.out / f"{name}.parquet")
        shutil.copyfile(arguments.clones / name / upstream.licence, arguments.out / f"{name}.LICENSE")
        print(f"{name}: {battles[JUDGE].value_counts(sort=False).to_dict()}")


if __name__ == "__main__":
    main()
