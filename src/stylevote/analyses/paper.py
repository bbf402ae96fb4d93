"""Every analysis of the paper, in its order."""

from stylevote.analyses import data, depth, discussion, diversity, external, formatting, joint, robustness, strata
from stylevote.analyses.arena import Arena, attempt
from stylevote.analyses.results import Result
from stylevote.errors import NotEstimable


def paper_results(arena: Arena) -> tuple[list[Result], list[str]]:
    """The figures of each analysis that the votes support, and the reasons why the others gave none."""
    min_stratum = arena.parameters.min_stratum
    found = [
        attempt(data.data, arena),
        attempt(formatting.formatting, arena),
        attempt(formatting.position, arena),
        attempt(formatting.products, arena),
        attempt(joint.joint, arena),
        attempt(depth.depth, arena),
        attempt(depth.joint_depth, arena),
        attempt(strata.topics, arena, min_stratum),
        attempt(depth.depth_with_topics, arena),
        attempt(strata.tasks, arena, min_stratum),
        attempt(robustness.random_pairs, arena),
        attempt(robustness.weekly, arena),
        attempt(diversity.lengths, arena),
        attempt(diversity.halves, arena),
        attempt(diversity.alternatives, arena),
        attempt(external.external, arena),
        attempt(discussion.habits, arena),
        attempt(discussion.tiers, arena),
        attempt(discussion.flips, arena),
    ]
    results = [result for part in found if not isinstance(part, NotEstimable) for result in part.results()]
    return results, list(dict.fromkeys(str(part) for part in found if isinstance(part, NotEstimable)))
