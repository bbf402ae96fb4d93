"""The kind of task that a prompt sets, from French and English keywords: a proxy that nobody has validated."""

import numpy as np
import pyarrow.compute as pc

from stylevote.text.columns import Texts, as_column, distinct

OPENING_CHARACTERS = 2_000

_LANGUAGES = (
    "anglais|francais|espagnol|allemand|italien|portugais|neerlandais|arabe|chinois|japonais|russe|latin"
    "|english|french|spanish|german|italian|portuguese|dutch|arabic|chinese|japanese|russian"
)
# Codes that are not programs: those of French law, and a few of daily life.
_OTHER_CODES = (
    r"\bcodes? (?:civil|penal|rural|electoral|general|monetaire|forestier|minier|noir|napoleon|postal|postaux|promo"
    r"|vestimentaire|du (?:travail|sport|tourisme|patrimoine|cinema)|des|d'(?:honneur|ethique|urbanisme)"
    r"|de (?:commerce|procedure|justice|deontologie|conduite|l'\w+|la (?:route|sante|securite|consommation|commande"
    r"|construction|propriete|defense|fonction|famille|recherche|voirie|mutualite))|of (?:conduct|ethics|honou?r))\b"
    r"|\b(?:civil|penal|criminal|labou?r|tax|highway|building|dress|zip|postal|area|promo) codes?\b"
)

# In order: the first rule that matches wins. Keywords are whole words, in lower case and without accents.
_KEYWORDS = {
    "translation": (
        r"tradui(?:s|t|re|sez)|traductions?|translat(?:e|ing|ions?)",
        rf"comment (?:dit.on|on dit|dire|se dit) .* en (?:{_LANGUAGES})",
        rf"how (?:do you|do i|to|would you) say .* in (?:{_LANGUAGES})",
    ),
    "code": (
        r"codes?|coder|coding|programmation|programming|debug\w*|debog\w*|bugs?|regex|compil(?:er|ateur)|api",
        r"python|javascript|typescript|java|php|sql|html|css|json|bash|powershell|golang|kotlin|vba|docker|git",
        r"(?:write|implement|create) an? (?:function|program)|(?:ecris|ecrire|ecrivez) une fonction",
    ),
    "summarization": (
        r"(?:un|le|ce) resume|resume[rz]|resume[ -](?:moi|ce|cet|cette|ces|le|la|les|l|en)|synthese|synthetise[rz]?",
        r"summar(?:y|i[sz]e|i[sz]ing)|sum up|tl;?dr",
    ),
    "math": (
        r"calcul(?:s|e|er|ez|ate)?|equations?|integrales?|integrals?|derivees?|derivative of|theoremes?|theorems?",
        r"probabilites?|probability|math(?:s|ematiques?|ematics)?|racine carree|square root|combien font|solve for",
        r"\d+ ?[+*×÷^] ?\d+",
    ),
    "list_table": (r"liste[srz]?|tableaux?|enumere[rz]?|top \d+", r"lists?|enumerate|(?:a|in|as) table"),
    "writing": (
        r"ecri(?:s|re|vez)|redige[rz]?|reformule[rz]?|reecri(?:s|re|vez)|corrige[rz]?|raconte[rz]?|poemes?|lettre",
        r"write|rewrite|draft|compose|rephrase|paraphrase|proofread|poems?|essay|story",
    ),
    "ideas": (r"idees?|propose[rz]?|suggere[rz]?|imagine[rz]?|invente[rz]?", r"ideas?|brainstorm\w*|suggest\w*|invent"),
    "advice": (
        r"conseil(?:s|le[srz]?)|un conseil|recommand\w+|(?:dois|devrais|puis).je|que faire|comment faire|astuces?",
        r"advice|advise|recommend\w*|should i|how (?:do|can) i|tips?",
    ),
    "explanation": (
        r"expli(?:que[rz]?|cations?)|pourquoi|comment|qu'est.ce|c'est quoi|quel(?:le)?s? (?:est|sont)",
        r"qui (?:est|etait)|defini(?:s|r|tion)|decri(?:s|re|vez)|differences?",
        r"explain|why|how|(?:what|who)(?:'s| is| are| was| were| does)|define|describe",
    ),
}
_SYMBOLS = {"code": r"|```|\bc\+\+|\bc#"}  # not words, so no word boundary follows them


def classify_tasks(prompts: Texts) -> np.ndarray:
    """The first rule that matches the opening of each prompt, else `other`."""
    openings, places = distinct(pc.utf8_slice_codeunits(as_column(prompts), 0, OPENING_CHARACTERS))
    plain = pc.utf8_lower(pc.utf8_normalize(openings, "NFKD"))
    for pattern, replacement in ((r"\p{Mn}", ""), ("’", "'"), (r"\s{2,}|[\t\n]", " "), (_OTHER_CODES, "")):
        plain = pc.replace_substring_regex(plain, pattern, replacement)
    rules = (rf"\b(?:{'|'.join(words)})\b{_SYMBOLS.get(task, '')}" for task, words in _KEYWORDS.items())
    matches = [pc.match_substring_regex(plain, rule).to_numpy(zero_copy_only=False) for rule in rules]
    return np.select(matches, list(_KEYWORDS), "other")[places]
