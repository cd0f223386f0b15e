from corpus.columns import label_tables, load_table
from corpus.models import Word
from corpus.services.tags import describe_sense


def test_a_word_fetched_with_its_senses_before_a_renaming_does_not_store_the_old_label(come, manager):
    earlier = Word.objects.prefetch_related("senses").get(pk=come.pk)
    describe_sense(sense=come.senses.get(label="voltar"), actor=manager, label="retornar")
    load_table(earlier)
    labels = load_table(Word.objects.get(pk=come.pk)).senses.vocabulary
    assert "retornar" in labels and "voltar" not in labels


def test_label_tables_match_the_loaded_table_and_leave_out_a_word_that_has_changed(come, manager):
    word = Word.objects.prefetch_related("senses").get(pk=come.pk)
    many, one = label_tables([word])[word.pk], load_table(come)
    assert many.ids.tolist() == one.ids.tolist() and many.tagged("train") == one.tagged("train")
    assert [*map(many.senses.values, range(len(many)))] == [*map(one.senses.values, range(len(one)))]
    describe_sense(sense=come.senses.get(label="voltar"), actor=manager, label="retornar")
    assert label_tables([word]) == {}
