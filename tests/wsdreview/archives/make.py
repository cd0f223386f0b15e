"""Makes a small archive of the demo data for later versions to open: `python -m tests.wsdreview.archives.make NAME`.

Add one when the archive's format changes. Never remake an earlier one.
"""

import sys
from pathlib import Path

from benchmarks.sites import start_site

WORDS = ("come", "go")


def fill_site():
    from django.core.management import call_command

    from corpus.models import Corpus, Role
    from rules.services.demo import DESCRIPTION, FOLDER
    from wsdreview.accounts.models import User

    corpus = Corpus.objects.create(name="Demo", description=DESCRIPTION, language="en", target_language="pt")
    call_command("import_corpus", "Demo", *(str(FOLDER / f"{word}.conllu") for word in WORDS))
    call_command("induce", "Demo")
    # Without a password, nobody can sign in as them.
    users = {role: User.objects.create_user(role.name.lower()) for role in Role}
    for role, user in users.items():
        corpus.memberships.create(user=user, role=role)
    review(corpus, users[Role.ANNOTATOR], users[Role.MANAGER])


def review(corpus, annotator, manager):
    from rules.engine.notation import parse_rule
    from rules.services.editing import merge_rules, write_rule
    from rules.services.releases import publish
    from rules.services.verdicts import Marks, judge

    def write(name, text, sources=()):
        word, (conditions, label) = corpus.words.get(name=name), parse_rule(text)
        sense = word.senses.get(label=label)
        return write_rule(word=word, conditions=conditions, sense=sense, user=annotator, sources=sources)

    back = write("come.v", "IF bwr_1 = back THEN voltar")
    judge(rules=[back], user=manager, marks=Marks(True, True, "Também regressar."))
    write("go.v", "IF bwr_1 = out THEN sair", [write("go.v", "IF bwr_2 = out THEN sair")])
    merge_rules(rules=[write("go.v", f"IF bwr_1 = {value} THEN entrar") for value in ("in", "into")], user=annotator)
    judge(rules=[write("come.v", "IF bwl_1 = the THEN vir")], user=annotator, marks=Marks(False, False))
    publish(corpus=corpus, user=manager, note="First")


def main():
    path = Path(__file__).with_name(f"{sys.argv[1]}.zip")
    start_site()
    from wsdreview.backups.backup import back_up

    fill_site()
    back_up(path=path)
    print(f"{path}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
