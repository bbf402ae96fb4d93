"""The demo's French. Subjects are singular and adjectives have one form for both genders, so any mix agrees."""


def _list(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(";")]


# Topic -> its weight and its own nouns.
TOPICS = {
    "Education": (232, _list("l'école; le cours; cet exercice; la lecture; chaque leçon; l'examen")),
    "Natural Science & Formal Science & Technology": (
        198,
        _list("l'algorithme; la molécule; ce capteur; le serveur; chaque équation; un circuit"),
    ),
    "Business & Economics & Finance": (95, _list("le budget; l'épargne; ce marché; la trésorerie; un prêt; la marge")),
    "Entertainment & Travel & Hobby": (88, _list("le voyage; ce film; l'itinéraire; un jeu; la randonnée; le séjour")),
    "Politics & Government": (65, _list("le scrutin; la réforme; ce mandat; l'assemblée; un décret; la commune")),
    "Food & Drink & Cooking": (47, _list("la recette; ce bouillon; la cuisson; un dessert; le levain; chaque épice")),
    "Health & Wellness & Medicine": (42, _list("le sommeil; ce soin; la marche; l'hygiène; un repos; la posture")),
    "Arts": (33, _list("le tableau; cette mélodie; l'esquisse; un roman; la gravure; le décor")),
    "Environment": (29, _list("la forêt; ce littoral; le climat; l'eau; un compost; chaque haie")),
    "Law & Justice": (28, _list("le contrat; ce bail; la clause; l'audience; un recours; le jugement")),
    "Culture & Cultural geography": (27, _list("le patrimoine; cette coutume; la langue; un musée; la fête; l'île")),
    "Personal Development & Human Resources & Career": (
        23,
        _list("l'entretien; ce métier; la candidature; un stage; le parcours; chaque mission"),
    ),
    "Society & Social Issues & Human Rights": (22, _list("l'égalité; ce quartier; l'entraide; un droit; le débat")),
    "Daily Life & Home & Lifestyle": (20, _list("le logement; ce meuble; le jardin; la lessive; un rangement")),
    "Other": (18, _list("cette énigme; le hasard; l'anecdote; un souvenir; la rumeur")),
    "Sports": (16, _list("l'entraînement; ce match; la course; un relais; le tournoi; chaque passe")),
    "Shopping & Commodity": (8, _list("le prix; cet achat; la livraison; un panier; chaque article")),
    "Religion & Spirituality": (8, _list("le rite; cette croyance; la méditation; un pèlerinage; le silence")),
}

NOUNS = _list(
    """la méthode; un calendrier; ce principe; l'expérience; votre projet; chaque étape; une habitude; le résultat;
    cette approche; notre analyse; l'organisation; un exemple; la préparation; ce choix; votre objectif; une règle;
    le contexte; chaque détail; l'équilibre; cette solution; un repère; la démarche; son usage; ce modèle;
    une comparaison; le matériel; leur pratique; l'observation; chaque décision; un inventaire; la structure;
    votre équipe; cet outil; une estimation; le rythme; cette contrainte; l'apprentissage; notre hypothèse;
    un diagnostic; la coopération; chaque essai; ce dispositif; une synthèse; le fonctionnement; votre dossier;
    l'amélioration; cette mesure; un compromis; la documentation; son évolution; ce critère; une vérification;
    le raisonnement; chaque variante; l'explication; leur stratégie; un protocole; la transition; cet indicateur;
    une ressource; le cadre; votre question; l'investissement; cette priorité; un échange; la répartition;
    chaque version; ce mécanisme; une précaution; le bilan; notre programme; l'adaptation; cette perspective;
    un scénario; la planification; son origine; ce procédé; une consigne; le développement; votre démonstration;
    l'ensemble; chaque contribution; un ajustement; la progression; cette enquête; leur savoir-faire; ce schéma;
    une alternative; le suivi; l'interprétation; votre sélection; un accompagnement; la définition; cet argument"""
)
ADJECTIVES = _list(
    """simple; durable; efficace; moderne; classique; fiable; rapide; solide; souple; utile; pratique; stable; sobre;
    méthodique; réaliste; accessible; progressiste; modeste; lisible; robuste; économique; logique; autonome; agréable;
    prévisible; provisoire; ordinaire; raisonnable; technique; dynamique; complémentaire; remarquable; authentique;
    systématique; flexible; spécifique; responsable; intermédiaire; empirique; mesurable; préliminaire; théorique;
    honnête; comparable; élémentaire; mémorable; explicite; uniforme; pragmatique; indispensable"""
)
VERBS = _list(
    """améliore; facilite; renforce; éclaire; prépare; complète; simplifie; protège; transforme; précède; soutient;
    remplace; oriente; révèle; accélère; encadre; illustre; favorise; suppose; modifie; confirme; enrichit; limite;
    détermine; accompagne; prolonge; justifie; consolide; rappelle; influence; résume; garantit; ralentit; inspire;
    organise; valorise; précise; conditionne; stabilise; corrige; met en valeur; remet en cause; rend possible;
    prend en compte; fait évoluer; laisse entrevoir; permet de revoir; aide à comprendre; peut perturber; doit guider"""
)
TAILS = _list(
    """à long terme; dès le départ; sans effort particulier; au fil des semaines; dans bien des cas; avec prudence;
    selon vos besoins; en quelques jours; malgré certaines réserves; pour un coût raisonnable; sur le terrain;
    quand le temps manque; de façon régulière; avant toute conclusion; après plusieurs tentatives; à petite échelle;
    si les conditions s'y prêtent; auprès du public; sous une autre forme; par petites touches; en toute saison;
    grâce aux retours recueillis; depuis quelques années; lorsque tout va bien; chez les débutants; à moindres frais;
    d'une année sur l'autre; pendant la phase initiale; entre deux rendez-vous; comme on pouvait s'y attendre;
    sans perdre en clarté; dans 3 situations sur 4; au quotidien; pour peu qu'on s'y tienne; là où il le faut;
    face aux imprévus; avec des moyens limités; jusqu'au dernier moment; loin des idées reçues; étape par étape"""
)
OPENERS = _list(
    """En pratique; D'abord; Ensuite; Par ailleurs; Bien sûr; En général; Pourtant; Autrement dit; Dans ce cas; Enfin;
    À l'inverse; Concrètement; De plus; En revanche; Souvent; Par exemple; Cela dit; Aujourd'hui; Au fond; Ainsi"""
)
CONJUNCTIONS = _list("et; mais; car; puis; même si; quand; or; sauf si")
EMOJI = _list("✅; 📌; 💡; 🚀; 🔍; ✨; 🎯; 📊")
CODE = [
    "```python\ntotal = sum(valeurs)\nprint(total / len(valeurs))\n```",
    "```sql\nSELECT nom, COUNT(*) FROM dossiers GROUP BY nom;\n```",
    "```bash\n# trier les lignes\nsort notes.txt | uniq\n```",
]

# The start of a prompt -> its weight.
REQUESTS = {
    "Explique-moi": 30,
    "Rédige un texte qui présente": 15,
    "Écris une fonction Python qui simule": 8,
    "Donne-moi des conseils pour aborder": 8,
    "Propose des idées pour faire connaître": 7,
    "Fais un tableau qui compare": 7,
    "Résume en quelques lignes": 6,
    "Traduis en anglais :": 3,
    "Calcule la probabilité de réussir": 3,
    "Bonjour, voici": 13,
}
FOLLOW_UPS = _list("Peux-tu préciser ?; Et dans mon cas ?; Donne un exemple.; Continue.; Tu es sûr ?; Plus court.")
APOLOGY = "Je suis désolé si ma réponse reste incomplète."
SYSTEM = "Tu es un assistant. Réponds en français."
REASONING = "Il faut d'abord cerner la demande, puis choisir un **plan** en trois points."
