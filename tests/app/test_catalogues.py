"""The catalogues hold a sound translation of all that the source says, and nothing else."""

import pytest

from linear_playground.ui.language import ENGLISH, NAMES
from scripts import translations
from scripts.translations import Use, catalogue_faults, in_python, source_faults


def test_every_template_is_a_literal_and_is_given_its_fields():
    assert list(source_faults(translations.uses())) == []


@pytest.mark.parametrize("code", [code for code in NAMES if code != ENGLISH])
def test_the_catalogues_are_complete_and_current(code):
    assert list(translations.faults(code)) == []


@pytest.mark.parametrize("call", ['tr(f"{x} rows")', "Text(name)", 'tr("a" if b else "c")', 'Text("{a}", b=1)'])
def test_a_template_that_cannot_be_translated_is_caught(call):
    assert len(list(source_faults(list(in_python("x.py", call))))) == 1


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ('msgstr "{n} 行，{share:.0%}"', None),
        ('msgstr ""', "missing"),
        ('msgstr "{n} 行，{share}"', "other fields"),
        ('msgstr "{m} 行，{share:.0%}"', "other fields"),
        ('msgstr "{n 行，{share:.0%}"', "other fields"),
        ('msgstr "{n} 行，{share:.0%}"\n\nmsgid "Gone"\nmsgstr "无"', "obsolete"),
        ('msgstr "{n} 行，{share:.0%}"\n\n#~ msgid "Gone"\n#~ msgstr "无"', "obsolete"),
    ],
)
@pytest.mark.parametrize("fuzzy", [False, True])
def test_a_faulty_entry_is_caught(entry, fault, fuzzy, tmp_path, monkeypatch):
    use = Use("x.py", "{n:#row}, {share:.0%}", fields=frozenset({"n", "share"}))
    (tmp_path / "zh").mkdir()
    flag = "#, fuzzy\n" if fuzzy else ""
    (tmp_path / "zh/x.po").write_text(f'{flag}msgid "{use.template}"\n{entry}\n', encoding="utf-8")
    monkeypatch.setattr(translations, "LOCALES", tmp_path)
    first = next(catalogue_faults({use.key: use}, translations.read("zh", "x")), "sound")
    assert first.startswith("missing or fuzzy" if fuzzy else fault or "sound")
