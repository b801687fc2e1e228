"""The standard record, read back by other libraries than those that wrote it."""

import unicodedata
from io import BytesIO
from zipfile import ZipFile

import pdfplumber
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from lxml import etree
from pypdf import PdfReader
from pypdf.generic import ContentStream

from interviewer.base.errors import Forbidden, UnknownInterview
from interviewer.server.respondent_copy import own_document
from interviewer.staff.actor import Actor
from interviewer.staff.casework import Casework
from interviewer.staff.documents import Documents
from interviewer.storage import audit
from tests.actors import admin
from tests.desk import hold
from tests.papers import photo

MARKUP = '#read("/etc/hostname") <w:b/> &amp; *bold* $x$ {{ 7 * 7 }}'
NAMES = "ليلى שרה श्रीलक्ष्मी রবীন্দ্র ਪ੍ਰੀਤ ஸ்ரீ శ్రీ ശ്രീ สมศักดิ์ ស្រី အောင် ኃይሌ Արամ გიორგი"
NAMES += " Nguyễn 王偉 たろう 김민준 ܐܫܘܪ މަދު ᏣᎳᎩ ⵜⴰⵎⴰ ᐃᓄᒃ"


def read(document):
    """Its text, and how many pictures it has."""
    if document.name.endswith(".pdf"):
        with pdfplumber.open(BytesIO(document.content)) as opened:
            return " ".join(" ".join(page.extract_text() for page in opened.pages).split()), len(opened.images)
    packed = ZipFile(BytesIO(document.content))
    body = etree.fromstring(packed.read("word/document.xml"))
    text = " ".join("".join(paragraph.itertext()) for paragraph in body.iter("{*}p"))
    return text, len(list(body.iter("{*}drawing")))


def glyphs(document):
    """The numbers of all that are drawn. Number 0 is a font's empty box."""
    reader, found = PdfReader(BytesIO(document.content)), []
    for page in reader.pages:
        for operands, operator in ContentStream(page.get_contents(), reader).operations:
            strings = operands[0] if operator == b"TJ" else operands if operator == b"Tj" else []
            drawn = b"".join(one.original_bytes for one in strings if hasattr(one, "original_bytes"))
            found += [int.from_bytes(drawn[at : at + 2]) for at in range(0, len(drawn), 2)]
    return found


@pytest.mark.parametrize("format", ["pdf", "docx"])
def test_the_record_has_all_that_a_case_file_needs(case, format):
    case.design({"logo.png": photo("PNG")}, office="Mill Street Law\n12 Mill Street", logo="logo.png")
    case.hold(story=MARKUP + "\x00\ufffe")
    Casework(case.engine, admin()).correct("a", case.engine.store.head("a").sequence, "rent", 975, "Seen on the lease")
    text, pictures = read(case.make(format))
    for part in ("Mill Street Law", "Hearing this week", "Lives in: House", "7331", "May we keep this?", "Agreed on"):
        assert part in text
    assert "Any allergies? Does not know" in text and "school" not in text.lower()
    assert "$975.00 Corrected by staff" in text and "notice.pdf" in text
    assert "I, Dana Reyes, confirm this." in text and "changed after signing: What is your rent?" in text
    assert MARKUP.replace(" ", "") in text.replace(" ", "")
    assert pictures == 3
    assert audit.entries(case.engine.store.database)[0].detail == f"document, {format}"


def test_staff_read_the_main_language_and_the_respondents_currency(case):
    case.design(copy=True)
    hold(case.engine, "a", "ja", "Dana", "4.3.1980", "nein", "950", form=case.form, language="de-DE")
    assert "What is your rent? €950.00" in read(case.make("docx"))[0]
    assert "Wie heißen Sie? Dana" in read(own_document(case.engine.archive, "a", "docx"))[0]


def test_a_respondents_copy_needs_the_authors_leave_and_has_nothing_meant_for_staff(case):
    hold(case.engine, "b", form=case.design().form)
    with pytest.raises(Forbidden):
        own_document(case.engine.archive, "b", "pdf")
    text, pictures = read(own_document(case.design(copy=True).hold().engine.archive, "a", "pdf"))
    assert "Dana Reyes" in text and pictures == 2
    assert "Hearing" not in text and "7331" not in text


def test_without_consent_the_record_has_no_answers(case):
    hold(case.engine, "a", "no", form=case.design().form, answers={"name": "Dana"})
    text = read(case.make("docx"))[0]
    assert "Consent was not given" in text and "Dana" not in text and "Answers" not in text


def test_an_account_gets_only_its_own_questionnaires(case):
    archive = case.design().hold().engine.archive
    assert Documents(archive, Actor("vi", "viewer", frozenset({"housing"}))).file("a", "3-2")[0].name == "notice.pdf"
    other = Documents(archive, Actor("wo", "admin", frozenset({"clinic"})))
    for fetch in (lambda: other.file("a", "3-2"), lambda: other.document("a", "pdf")):
        with pytest.raises(UnknownInterview):
            fetch()


def test_names_in_any_script_are_drawn_without_empty_boxes(case):
    made = case.design().hold(story=NAMES + " " + unicodedata.normalize("NFD", "Ọláyínká Hồng")).make("pdf")
    assert made.warnings == []
    assert len(drawn := glyphs(made)) > 500 and 0 not in drawn


def test_arabic_is_joined_and_runs_from_the_right(case):
    made = case.design().hold(story="שלום ببب " + "x" * 29 + "yz").make("pdf")
    with pdfplumber.open(BytesIO(made.content)) as opened:
        letters = sorted(opened.pages[0].chars, key=lambda letter: letter["x0"])
    assert [one["text"] for one in letters if one["text"] in "שלום"] == ["ם", "ו", "ל", "ש"]
    assert len({round(one["width"], 1) for one in letters if one["text"] == "ب" and one["width"]}) == 3
    line = next(one["top"] for one in letters if one["text"] == "z")
    assert "".join(one["text"] for one in letters if one["top"] == line and one["text"] in "xyz").endswith("xyz")
    assert b"<w:rtl/>" in ZipFile(BytesIO(case.make("docx").content)).read("word/document.xml")


def font_with(letter):
    pen = TTGlyphPen(None)
    for point, draw in zip([(0, 0), (250, 600), (500, 0)], [pen.moveTo, pen.lineTo, pen.lineTo], strict=True):
        draw(point)
    pen.closePath()
    builder, shape = FontBuilder(1000), pen.glyph()
    builder.setupGlyphOrder([".notdef", "own"])
    builder.setupCharacterMap({ord(letter): "own"})
    builder.setupGlyf({".notdef": shape, "own": shape})
    builder.setupHorizontalMetrics({".notdef": (500, 0), "own": (500, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Own", "styleName": "Regular", "psName": "Own"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(file := BytesIO())
    return file.getvalue()


def test_a_character_that_no_font_has_is_told_and_an_author_can_add_a_font(case):
    made = case.design().hold(story="བ").make("pdf")
    assert "[U+0F56]" in read(made)[0] and "No font has the characters" in read(made)[0]
    assert "U+0F56" in made.warnings[0] and 0 not in glyphs(made)
    made = case.design({"own.ttf": font_with("བ")}, font="own.ttf").make("pdf")
    assert "བ" in read(made)[0] and made.warnings == [] and 0 not in glyphs(made)


@pytest.mark.parametrize("key", ["logo", "font", "template"])
def test_no_file_outside_the_folder_is_read(case, key):
    (outside := case.folder.parent / "outside.pdf").write_bytes(photo())
    (case.folder / "link.pdf").symlink_to(outside)
    for name in ("../outside.pdf", str(outside), "link.pdf"):
        assert "stays inside the questionnaire's folder" in case.design(**{key: name}).mistakes
    assert "there is no file" in case.design(**{key: "gone.pdf"}).mistakes
    assert "document: " in case.design({"junk.pdf": b"junk" * 9}, **{key: "junk.pdf"}).mistakes
