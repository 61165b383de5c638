import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.files import decode
from autograder.rendering import Renderer
from autograder.rosters import read_roster


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łukasz Dvořák", "Małgorzata Wójcik", "Jiří Novák"]),
        ("cp1251", ["Иван Петров", "Ольга Смирнова"]),
        ("cp1252", ["Jürgen Weiß", "Zoë Müller", "François Lefèvre"]),
        ("cp1254", ["Ayşe Yılmaz", "İbrahim Doğan", "Çağla Öztürk"]),
        ("shift_jis", ["山田 太郎", "佐藤 花子"]),
        ("gbk", ["王小明", "李华", "张伟"]),
    ],
)
def test_a_roster_in_a_windows_code_page(encoding, names):
    rows = "".join(f"{number},{name},s{number}@example.edu\r\n" for number, name in enumerate(names))
    roster = read_roster("r.csv", f"id,name,email\r\n{rows}".encode(encoding))
    assert [student.name for student in roster.students] == names


@pytest.mark.parametrize("answer", ["0.5 ± 0.1", "x² + x³", "2×3", "½", "–1.5", "“reject”", "3·4"])
def test_symbols_in_windows_1252(answer):
    text = f"student,item,answer\n007,1a,{answer}\n"
    assert decode(text.encode("cp1252")) == text


@given(st.text().filter(lambda text: not text.startswith("\ufeff")), st.sampled_from(["utf-8", "utf-8-sig"]))
@example("a+AGE-b x+AOk-", "utf-8")
@example("GIF89a é", "utf-8")
@example("a" * 300_000 + "é", "utf-8")
def test_valid_utf8_is_never_misread(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_courses_template_as_windows_saves_it(folder, encoding):
    folder.write("mail/sheet.txt", "Subject: Prüfung für {{ name }}".encode(encoding))
    assert Renderer(folder.path).page("mail/sheet.txt", name="Jo").decode() == "Subject: Prüfung für Jo"


@pytest.mark.parametrize("copies", [1, 200])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize(
    "names",
    [
        "José Núñez,Renée Müller",
        "José Núñez,Ann Lee",
        "Iñaki Muñoz,Tom Ek",
        "Søren Kjær,Åsa Öberg",
        "João Conceição,Inês Gonçalves",
        "Hélène Lefèvre,Niccolò Carrà",
    ],
)
def test_western_names_are_not_taken_for_central_european(names, encoding, copies):
    rows = enumerate(names.split(",") * copies)
    text = "id,name\n" + "".join(f"10{number},{name}\n" for number, name in rows)
    assert decode(text.encode(encoding)) == text
