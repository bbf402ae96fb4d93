import pytest

from stylevote.text.tasks import classify_tasks

EXAMPLES = {
    "translation": ["Traduis ce code en anglais", "Comment dit-on « pain » en allemand ?", "Translate this list"],
    "code": ["Écris un script Python", "Pourquoi mon code plante ?", "Write a loop in C++", "```\nx = 1\n```"],
    "summarization": ["Résume ce texte", "Fais un résumé du Code civil", "Summarize this story"],
    "math": ["Calcule l'aire du disque", "Combien font 12 × 7 ?", "Solve this equation", "What is 17 * 3?"],
    "list_table": ["Fais un tableau des planètes", "Donne une liste d'idées", "List five rivers"],
    "writing": ["RÉDIGE un courriel", "ecris un poeme", "Write a haiku", "Rewrite my resume"],
    "ideas": ["Des idées de cadeau ?", "Brainstorm names for a bakery"],
    "advice": ["Que me conseilles-tu ?", "Dois-je déménager ?", "Should I rent or buy?"],
    "explanation": [
        "Qu’est-ce qu’un volcan ?",
        "Explique l'article 12 du code de la route",
        "Pourquoi le Code\xa0du travail est-il si long ?",
        "Quel est le rôle du code pénal ?",
        "Quel est le rôle du Conseil d'État ?",
        "Why is the sky blue?",
    ],
    "other": ["Bonjour !", "Un spécialiste du barcode", "", None, "x " * 1_000 + "translate"],
}


@pytest.mark.parametrize("task", EXAMPLES)
def test_french_and_english_prompts(task):
    assert classify_tasks(EXAMPLES[task]).tolist() == [task] * len(EXAMPLES[task])


def test_repeated_prompts_keep_their_places():
    assert classify_tasks(["Why?", "Hello", "Why?"]).tolist() == ["explanation", "other", "explanation"]
    assert classify_tasks([]).tolist() == []
