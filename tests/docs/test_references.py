"""What the manual names exists, and what exists is in the manual."""

import re
import shlex

import pytest
from django.core.management import get_commands, load_command_class
from django.urls import get_resolver

from tests.docs.pages import PAGES, Page
from tests.sites import ROOT
from wsdreview.cli import COMMANDS

#: The first three are run, or compared with what is printed. The commands in `console` are only parsed.
KINDS = {"sh", "python", "output", "console", "json", "text", "nginx", "prolog"}
SOURCES = ["corpus/**/*.py", "evaluation/**/*.py", "rules/**/*.py", "wsdreview/**/*.py", "benchmarks/*.py"]
SOURCES += ["tests/**/*.py", "Makefile", "Dockerfile", "docker-compose.yml", ".ci/*"]
VARIABLE = re.compile(r"\bWSDREVIEW_[A-Z_]+")

each_page = pytest.mark.parametrize("page", PAGES, ids=str)


def parser_of(command):
    return load_command_class(get_commands()[command], command).create_parser("wsdreview", command)


def calls(block):
    """The arguments of each `wsdreview` command in a console block."""
    for line in block.content.replace("\\\n", " ").splitlines():
        if line.startswith("$ "):
            for arguments in re.findall(r"(?<![\w./-])wsdreview ([a-z][^|;&>)]*)", line):
                yield shlex.split(arguments, comments=True)


@each_page
def test_every_block_says_what_it_is(page):
    blocks = [token for token in page.tokens if token.type in ("fence", "code_block")]
    assert [block.map[0] + 1 for block in blocks if block.info not in KINDS] == []


@each_page
def test_commands_that_are_not_run_parse(page):
    for block in page.blocks("console"):
        for command, *arguments in calls(block):
            parser_of(command).parse_args(arguments)


@each_page
def test_commands_in_the_text_have_those_options(page):
    for code in page.inline("code_inline"):
        if call := re.match(r"wsdreview ([a-z]\w+)(.*)", code.content):
            known = re.findall(r"--[\w-]+", parser_of(call[1]).format_help())
            assert set(re.findall(r"--[\w-]+", call[2])) <= {*known}, code.content


@each_page
def test_links_resolve(page):
    broken = []
    for link in page.inline("link_open", "image"):
        address = link.attrs.get("href") or link.attrs["src"]
        if not re.match(r"https?://", address):
            file, _, anchor = address.partition("#")
            target = page.path.parent / file if file else page.path
            if not target.exists() or (anchor and anchor not in Page(target).anchors):
                broken.append(address)
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [path.name for path in ROOT.glob("docs/*.md") if f"(docs/{path.name}" not in readme] == []


def test_the_variables_are_those_of_the_source():
    files = [path for pattern in SOURCES for path in ROOT.glob(pattern) if path.is_file()]
    in_source = {name for path in files for name in VARIABLE.findall(path.read_text())}
    assert {name for page in PAGES for name in VARIABLE.findall(page.text)} == in_source


def test_every_command_is_listed():
    listed = {call.split()[0] for call in Page(ROOT / "docs" / "commands.md").column("Command")}
    assert listed == {name for group in COMMANDS.values() for name in group}


def test_the_rest_tables_list_exactly_the_api():
    listed = {re.sub(r"\{.*?\}", "{}", path.partition("?")[0]) for page in PAGES for path in page.column("Path")}
    routes = get_resolver().namespace_dict["api"][1].url_patterns
    assert listed == {re.sub(r"<.*?>", "{}", str(route.pattern)) for route in routes}
