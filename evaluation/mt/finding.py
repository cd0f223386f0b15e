"""Finds each target's translation in an MT system's output, with the word aligner."""

from collections.abc import Sequence
from functools import cache

from corpus.alignment import phrases
from corpus.alignment.aligner import Progress
from corpus.alignment.bitext import Bitext
from corpus.alignment.senses import Occurrence, translate
from evaluation.mt.glossary import Rendering

#: A word clearly translates another source word when it has this sure a link to it, and this many in the whole text.
_SURE_LINK, _REPEATED = 0.5, 3


def find_renderings(bitext: Bitext, occurrences: Sequence[Occurrence], progress: Progress | None) -> list[Rendering]:
    """The occurrences' pairs hold the MT output. Any other pairs of the text help the aligner to learn."""
    aligner = bitext.aligner(progress)
    lexicon = cache(aligner.translations)

    def free(occurrence: Occurrence) -> list[str]:
        pair, tokens, position = occurrence.pair, occurrence.tokens, occurrence.position
        words = bitext.target.forms[pair]
        if not (links := aligner.links(pair)):
            return words
        places = bitext.source.places(tokens)
        own = {places[at] for at in (position, *phrases.particles(tokens, position))}
        sources, targets = bitext.source.lemmas[pair], bitext.target.lemmas[pair]
        for column, row in enumerate(links.forward.argmax(axis=0).tolist()):
            sure = row not in own and links.forward[row, column] > _SURE_LINK
            if sure and lexicon(sources[row]).get(targets[column], 0) >= _REPEATED:
                words[column] = ""
        return words

    return [
        Rendering(bitext.pairs[each.pair][1], found.lemma if found else "", found.form if found else "", free(each))
        for each, found in zip(occurrences, translate(bitext, occurrences), strict=True)
    ]
