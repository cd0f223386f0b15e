"""A small English-Portuguese text, built from patterns so that every word recurs."""

from itertools import product

PEOPLE = [("The teacher", "O professor"), ("My sister", "Minha irmã"), ("The doctor", "O médico"), ("Ana", "Ana")]
DEEDS = [
    ("came", "veio"),
    ("came here", "veio aqui"),
    ("came with me", "veio comigo"),
    ("came back", "voltou"),
    ("will come back", "vai voltar"),
    ("got up", "levantou-se"),
    ("got a letter", "recebeu uma carta"),
    ("got married", "se casou"),
    ("wrote a letter", "escreveu uma carta"),
    ("went there", "foi lá"),
    ("goes there", "vai lá"),
    ("will go", "vai"),
    ("is going there", "está indo lá"),
    ("is going to sing", "vai cantar"),
    ("will sing", "vai cantar"),
    ("sang here", "cantou aqui"),
    ("sang with me", "cantou comigo"),
    ("left", "partiu"),
    ("robbed the bank", "roubou o banco"),
    ("painted the bank", "pintou a margem"),
    ("painted the door", "pintou a porta"),
]
TIMES = [("today", "hoje"), ("yesterday", "ontem"), ("early", "cedo")]

PAIRS = [
    (f"{who} {deed} {when}.", f"{quem} {feito} {quando}.")
    for (who, quem), (deed, feito), (when, quando) in product(PEOPLE, DEEDS, TIMES)
] + [("I went there today.", "Eu fui lá hoje."), ("I went there early.", "Eu fui lá cedo.")]


def write_files(folder, pairs=PAIRS):
    paths = [folder / "text.en", folder / "text.pt"]
    for side, path in enumerate(paths):
        path.write_text("".join(f"{pair[side]}\n" for pair in pairs), encoding="utf-8")
    return paths


def make_automatic(word):
    """Give three of come's instances automatic tags, and return them least certain first."""
    instances = list(word.instances.order_by("pk"))
    chosen = [instances[6], instances[7], instances[0]]
    translations = ["Volte para casa.", "Eu venho aqui hoje.", "Eu volto hoje."]
    for instance, confidence, translation in zip(chosen, (0.5, 0.7, 0.9), translations, strict=True):
        instance.confidence, instance.sentence.translation = confidence, translation
        instance.save()
        instance.sentence.save()
    return chosen
