import pytest

from tests.corpus.formats.samples import SENSEVAL, marked


def instance(context, answers=("a",), id="art.1", item="art.n", extra=""):
    tags = "".join(f'<answer senseid="{answer}"/>' for answer in answers)
    return f'<lexelt item="{item}"><instance id="{id}">{tags}<context>{context}</context>{extra}</instance></lexelt>\n'


def test_the_targets_sentence_is_cut_from_its_context(read):
    (passage,) = read({"art.xml": SENSEVAL}).found
    assert (passage.before, marked(passage), passage.after) == (
        "It rained.",
        "The [art] of baking is old.",
        "We ate bread.",
    )


def test_ill_formed_xml_loses_no_text(read):
    text = (
        '<!DOCTYPE corpus SYSTEM "absent.dtd" [<!ENTITY firm "Smith &amp; Co">]>\n'
        + instance("R&D at &firm; & caf&eacute; &nosuch; 1 < 2\x0b<head>art</head> &#233;")
        + instance("More <head>art</head>", id="art.2")
    )
    reading = read({"art.xml": text})
    assert [marked(passage) for passage in reading.found] == [
        "R&D at Smith & Co & café &nosuch; 1 < 2 [art] é",
        "More [art]",
    ]


def test_several_heads_and_answers_make_one_instance(read):
    context = 'She <head sats="s1">gave</head> it <sat id="s1">up</sat> and <head>gave</head> in'
    reading = read({"a.xml": instance(context, ["one", "U", "P", "one"], item="give.v")})
    assert [marked(passage) for passage in reading.found] == ["She [gave] it up and gave in"]
    assert reading.targets[0].senses == ["one", "U", "P"]


@pytest.mark.parametrize("answers", [[], [""], [" "]])
def test_a_blank_answer_is_untagged(read, answers):
    assert read({"a.xml": instance("<head>art</head>", answers)}).targets[0].senses == []


def test_a_file_that_declares_gb2312_may_be_gbk(read):
    context = "朱镕基总理今天在北京说，我们要继续发展<head>中医</head>事业，提高人民的健康水平。"
    text = '<?xml version="1.0" encoding="GB2312"?>' + instance(context, item="中医")
    reading = read({"a.xml": text.encode("gbk")})
    assert marked(reading.found[0]) == context.replace("<head>", "[").replace("</head>", "]")
    assert reading.language == "zh"


def test_own_tags_are_kept_and_a_missing_one_is_unknown(read):
    context = '<wf pos="UH">No</wf> <wf pos=".">.</wf> <wf pos="DT">the</wf> <wf>old</wf> bare <head><wf pos="NN">art</wf></head>'  # noqa: E501
    (passage,) = read({"a.pos": instance(context)}).found
    assert (marked(passage), passage.before) == ("the old bare [art]", "No .")
    assert (passage.tokens.tags, passage.tokens.tagset) == (["DT", "", "", "NN"], "penn")


def test_tags_may_follow_their_tokens(read):
    (passage,) = read({"a.pos": instance('the <p="DT"/> <head>art <p="NN"/></head>')}).found
    assert (marked(passage), passage.tokens.tags) == ("the [art]", ["DT", "NN"])


@pytest.mark.parametrize(
    ("subwords", "tags"),
    [
        ('<subword pos="n"><token>中医</token></subword><subword pos="n"><token>学院</token></subword>', ["n", "n"]),
        ("", ["", ""]),
    ],
)
def test_a_token_that_holds_the_target_is_split(read, subwords, tags):
    words = '<word pos="n"><token>中医</token></word><word pos="p"><token>在</token></word>'
    words += f'<word pos="nt"><token>\n中医学院\n</token>{subwords}</word>'
    text = instance("中医在<head>中医</head>学院", item="中医", extra=f"<postagging>{words}</postagging>")
    (passage,) = read({"a.xml": text}).found
    assert (marked(passage), passage.tokens.tags) == ("中医 在 [中医] 学院", ["n", "p", *tags])


def test_bad_instances_are_named_by_line(read):
    reading = read({"a.xml": instance("no target") + instance("<head>art</head>") + instance("<head>art</head>")})
    assert [(line, reason[:25]) for line, reason in reading.faults] == [
        (1, "the context has no target"),
        (3, "art.n already has the id "),
    ]


def test_a_file_cut_short_is_refused(read):
    (problem,) = read({"a.xml": SENSEVAL[:-25]}).fatal
    assert "the XML is broken" in problem.reason


def test_a_key_joins_loosely_and_reports_what_is_left(read):
    key = "art art.01 skill/0.5 craft/0.5 !! a remark\nart art.2 skill\n"
    reading = read({"a.xml": SENSEVAL, "answers.txt": key})
    assert reading.targets[0].senses == ["skill", "craft"]
    assert [(problem.file, problem.line) for problem in reading.left_over] == [("answers.txt", 2)]


def test_an_answer_that_fits_two_instances_is_refused(read):
    text = instance("<head>art</head>", []) + instance("<head>art</head>", [], item="art.v")
    assert "fits another instance" in read({"a.xml": text, "a.key": "art art.1 skill"}).faults[0][1]


def test_an_exact_id_wins_over_a_loose_one(read):
    text = instance("<head>art</head>", []) + instance("<head>art</head>", [], id="art.01")
    reading = read({"a.xml": text, "a.key": "art.n art.01 second\nart.n art.1 first"})
    assert [target.senses for target in reading.targets] == [["first"], ["second"]]


def test_a_key_of_another_corpus_stops_the_import(read):
    assert "none of its answers" in read({"a.xml": SENSEVAL, "a.key": "bar.n bar.1 pub"}).fatal[0].reason


def test_train_and_test_files_keep_their_own_keys_and_splits(read):
    files = {
        "x_train.xml": instance("Old <head>art</head>", []),
        "x_test.xml": instance("New <head>art</head>", []),
        "y.test.key": "art.n art.1 new",
        "x_train.key": "art.n art.1 old",
    }
    found = [(target.id, target.split, target.senses) for target in read(files).targets]
    assert found == [("art.1", "train", ["old"]), ("art.1", "test", ["new"])]


def test_a_lone_file_named_test_is_training_data(read):
    assert read({"test.xml": SENSEVAL}).targets[0].split == "train"


def test_a_dictionary_may_have_bare_quotation_marks(read):
    dictionary = '<lexelt item="art.n"><sense id="craft" gloss="a skill: "the art of it" &amp; more"/></lexelt>'
    (definition,) = read({"a.xml": SENSEVAL, "senses.xml": dictionary}).definitions
    assert definition == ("art.n", "craft", 'a skill: "the art of it" & more', [])


def test_paragraphs_and_line_breaks_part_words(read):
    (passage,) = read({"a.xml": instance("<p>First one</p><p>the <head>art</head> is<br/>o<i>l</i>d</p>")}).found
    assert marked(passage) == "First one the [art] is old"


@pytest.mark.parametrize("answer", ["<answer>b</answer>", '<answer sense="b"/>'])
def test_other_ways_to_write_an_answer(read, answer):
    assert read({"a.xml": instance("<head>art</head>", (), extra=answer)}).targets[0].senses == ["b"]
