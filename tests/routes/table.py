"""The least role for every route and method, with input on which the request succeeds.

A line is a role, a method and the names of routes. It may end in `?` and a query, then in `<` and a form. `{name}` is a
value of `filling.fill`, and so is each path parameter unless the query gives another. `@name` is a file of `filling`.
A method that is not listed must be refused as not allowed.
"""

from dataclasses import dataclass

#: A stranger is not signed in. An outsider is, and manages another corpus.
ROLES = ["stranger", "outsider", "reader", "annotator", "manager", "admin"]

_PAGES = """
stranger  GET     health sign-in join
stranger  GET     welcome ? secret={welcome}
stranger  POST    sign-in < username=reader&password={password}
stranger  POST    sign-out
stranger  POST    join < username=new&password={password}&again={password}
stranger  POST    welcome ? secret={welcome} < username=new&password={password}&again={password}
outsider  GET     home account schema api-docs
outsider  POST    account < name=script
outsider  POST    revoke-token

reader    GET     corpus word instance import imports job job-progress runs team reports report rule-exports
reader    GET     review review-progress rules rule rule-measures rule-history
reader    GET     review-word ? rule={rule_id}
reader    GET     rule-sentences ? conflict={rival}
reader    GET     rule-tree ? origin={origin}
reader    GET     releases release try-release evaluations evaluation suite-score
reader    GET     evaluation-job ? job_id={queued}
reader    GET     release-word ? word=come.v
reader    POST    try-release < text=We come back.
reader    GET     confusions ? word={word_id}
reader    GET     comparison comparison-table ? id={evaluation_id}&id={baseline}

annotator GET     check-tags check-card
annotator POST    check-decide instance-tag < typed=vir&seen=["voltar"]
annotator POST    check-undo undo-tag
annotator POST    rules < action=both&rule={rule_id}
annotator GET     review-editor review-merge ? rule={rule_id}
annotator GET     review-values ? tested=bwr_1&values=
annotator POST    review-editor review-preview ? rule={rule_id} < typed_in=notation&notation=IF bwl_1 = we THEN vir
annotator POST    review-suggestions < sense=vir&feature=bwl_1&op=in&values=we
annotator POST    review-merge ? rule={rule_id} < with={rival}&keep=1
annotator POST    review-verdict ? rule={rule_id} < verdict=both&comment=Good&passed=
annotator POST    review-restore ? rule={replaced}
annotator POST    review-undo < event={event_id}

manager   GET     corpus-settings members upload align align-text sense merge-senses rule-order remove-import
manager   POST    remove-import ? name={undivided}&import_id={removable}
manager   POST    corpus-settings < language=en&verdicts_needed=2&description=Verbs
manager   POST    set-dev-aside ? name={undivided} < percent=20&seed=0
manager   POST    put-dev-back revoke-invitation delete-parallel-text delete-evaluation delete-suite-score
manager   POST    delete-corpus < name={name}
manager   POST    members < username=outsider&role=reader
manager   POST    change-member < role=annotator
manager   POST    upload-preview start-import < uploads={upload}&words=come.v&split=dev&language=en
manager   POST    job-cancel ? job_id={queued}
manager   POST    job-retry ? job_id={cancelled}
manager   POST    align < source=@pairs.tsv&source_language=en&target_language=pt
manager   GET     align-preview ? upload={pairs}&source_language=en&target_language=pt
manager   POST    align-preview ? upload={pairs}&source_language=en&target_language=pt < name=new&words=come.v
manager   POST    align-text < words=come.v
manager   POST    sense < label=retornar&gloss=return&translations=tornar
manager   POST    undo-sense ? change_id={description}
manager   POST    merge-senses < sense=regressar&into=voltar
manager   POST    review-decision ? rule={disputed} < decision=accept
manager   POST    rule-order < rule={rule_id}&place=1
manager   POST    runs < learner=relational&words=come&max_rules=5
manager   POST    publish < status=selected&note=Second
manager   GET     run-systems evaluation-files source-text evaluation-answers unmapped
manager   GET     evaluation-sentences ? word={word_id}&beaten_by={baseline}
manager   POST    run-systems < systems=mfs&words=come
manager   POST    evaluation-files < kind=translations&file=@output.txt
manager   POST    unmapped < sense={sense_id}&gloss=tornar

admin     GET     users jobs
admin     POST    home < name=new&language=en
admin     POST    users < reset=reader
admin     POST    change-user < change=deactivate
admin     POST    revoke-link
"""

_API = """
outsider  GET     corpora rules features parallel-texts rule-set-schema

reader    GET     corpus dev-split uploads words word changes instances instance sense automatic-tags job runs run
reader    GET     rule rule-evidence rule-duplicates rule-verdict rule-verdicts rule-history rule-order queue agreement
reader    GET     rules ? corpus={name}
reader    GET     rule-examples ? conflict={rival}
reader    GET     rule-tree ? origin={origin}
reader    GET     feature-values ? feature=bwr_1
reader    POST    rule-preview < rule={rule_id}&text=IF bwl_1 = we THEN vir&suggest=true
reader    POST    rule-preview < corpus={name}&word=come.v&text=IF bwl_1 = we THEN vir
reader    GET     releases release reports report rule-export rule-export-caveats
reader    POST    disambiguate < text=We come back.
reader    GET     evaluations evaluation evaluation-words suite-scores
reader    GET     confusions ? word={word_id}
reader    GET     comparison comparison-table ? id={evaluation_id}&id={baseline}

annotator PUT     instance-tag < senses=vir
annotator POST    undo-change undo undo-latest rule-unmerge
annotator POST    rule-restore ? rule_id={replaced}
annotator POST    rules < corpus={name}&word=come.v&text=IF bwl_1 = we THEN vir
annotator POST    rule-edit < text=IF bwl_1 = we THEN vir
annotator POST    rule-merge < rules={rival}&keep={rule_id}
annotator PUT     rule-verdict < unexpected=true&comment=Good
annotator DELETE  rule-verdict
annotator POST    bulk-verdict < rules={rule_id}&rules={rival}&unexpected=true

manager   PATCH   corpus < description=Verbs
manager   DELETE  corpus ? confirm={name}
manager   DELETE  import ? name={undivided}&import_id={removable}
manager   POST    dev-split ? name={undivided} < share=0.2
manager   GET     corpus-export members invitations parallel-text parallel-pairs
manager   DELETE  dev-split member invitation parallel-text evaluation
manager   PUT     member < role=annotator
manager   POST    invitations < role=reader
manager   POST    uploads upload-preview < file=@more.csv
manager   POST    job-cancel ? job_id={queued}
manager   POST    job-retry ? job_id={cancelled}
manager   POST    parallel-uploads parallel-preview < file=@pairs.tsv&name=new&source_language=en&target_language=pt
manager   POST    alignments < text={text}&words=come.v
manager   PATCH   sense < gloss=return
manager   POST    sense-merge < into={other_sense}
manager   PUT     rule-decision ? rule_id={disputed} < accept=true
manager   PUT     rule-order < rules={rule_id}
manager   PUT     rule-kind < kind=evidence
manager   POST    runs < words=come
manager   POST    releases < status=selected
manager   GET     source-text evaluation-answers unmapped
manager   GET     evaluation-sentences ? word={word_id}&beaten_by={baseline}
manager   POST    evaluations < systems=mfs
manager   POST    evaluation-upload < kind=translations&file=@output.txt
manager   POST    glosses < sense={sense_id}&gloss=tornar

admin     POST    corpora < name=new
"""

Fields = list[tuple[str, str]]


@dataclass(frozen=True)
class Call:
    role: str
    method: str
    route: str
    query: Fields
    form: Fields

    def __str__(self):
        return f"{self.method} {self.route}"

    @property
    def is_api(self):
        return self.route.startswith("api:") or self.route == "schema"

    def allows(self, role):
        return ROLES.index(role) >= ROLES.index(self.role)


def _fields(text):
    return [tuple(field.split("=", 1)) for field in text.strip().split("&") if field]


def _calls(table, namespace):
    for line in filter(None, table.splitlines()):
        line, _, form = line.partition(" < ")
        line, _, query = line.partition(" ? ")
        role, method, *routes = line.split()
        yield from (Call(role, method, namespace + route, _fields(query), _fields(form)) for route in routes)


CALLS = [*_calls(_PAGES, ""), *_calls(_API, "api:")]
