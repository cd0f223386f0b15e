from django.apps import AppConfig


class RulesConfig(AppConfig):
    name = "rules"

    def ready(self) -> None:
        from corpus.services.corpora import ON_VERDICTS_NEEDED
        from corpus.services.imports import AFTER_IMPORT
        from corpus.services.storing import ON_VISIBILITY
        from rules.services.after_import import induce_imported
        from rules.services.emptied_words import follow_words
        from rules.services.verdicts import settle_again

        ON_VERDICTS_NEEDED.append(settle_again)
        AFTER_IMPORT.append(induce_imported)
        ON_VISIBILITY.append(follow_words)
