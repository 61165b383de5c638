from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import AutograderError
from autograder.submissions import read_submissions
from autograder.tables import write_csv


def read(*texts, students="123456", **options):
    rows = [[student, text, "5"] for student, text in zip(students, texts, strict=False)]
    return read_submissions("a.csv", write_csv(["id", "Timestamp", "1a"], rows), **options)


def times(*texts, **options):
    return [each.time for each in read(*texts, **options)]


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("2027/03/14 6:03:00 PM GMT-4", "-04:00"),
        ("2027/03/14 6:03:00 p.\u00a0m. GMT+5:30", "+05:30"),
        ("2027/03/14 6:03:00\u202fPM EDT", "-04:00"),
        ("2027/03/14 6:03:00 nachm. MEZ", "+01:00"),
        ("2027-03-14 18:03:00 UTC", "+00:00"),
        ("2027-03-14T18:03:00.250Z", "+00:00"),
        ("2027-03-14 18:03:00 -0330", "-03:30"),
        ("1805047380", "+00:00"),
        ("46460.7520833", ""),
        ("3/14/27 18:03", ""),
        ("So, 14.03.27 18:03", ""),
        ("14.3.2027 klo 18.03.00", ""),
        ("2027/3/14 下午 6:03:00", ""),
        ("2027. 3. 14 오후 6:03:00", ""),
        ("14 March 2027  6:03 PM", ""),
        ("Mar 14th, 2027 at 6:03pm", ""),
        ("dimanche 14 mars 2027, 18h03", ""),
        ("domingo, 14 de marzo de 2027, 18:03", ""),
        ("14. März 2027 um 18:03 Uhr", ""),
    ],
)
def test_spellings(text, zone):
    assert times(text, times_matter=True) == [f"2027-03-14T18:03:00{zone}"]


@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2068, 1, 1)),
    st.integers(-48, 56),
    st.sampled_from(
        ["%d/%m/%Y %H:%M:%S", "%d.%m.%y %H:%M:%S", "%a, %d %b %Y %I:%M:%S %p", "%B %d, %Y %X", "%Y-%m-%dT%X"]
    ),
)
def test_what_strftime_writes_is_read_back(moment, quarter_hours, pattern):
    moment = moment.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarter_hours)))
    assert times(moment.strftime(f"{pattern} %z"), day_first=True) == [moment.isoformat()]


def test_one_clear_date_settles_the_column_whatever_the_setting():
    assert times("5/6/2027 9:00", "13/6/2027 9:00", day_first=False)[0] == "2027-06-05T09:00:00"
    assert times("5/6/2027 9:00", "5/13/2027 9:00", day_first=True)[0] == "2027-05-06T09:00:00"


def test_an_unclear_column():
    assert times("5/6/2027 9:00", day_first=True, times_matter=True) == ["2027-06-05T09:00:00"]
    assert times("5/6/2027 9:00", "6/5/2027 9:00") == ["2027-05-06T09:00:00", "2027-06-05T09:00:00"]
    assert times("5/5/2027 9:00", "5.6.2027 9:00", times_matter=True)[1] == "2027-06-05T09:00:00"


@pytest.mark.parametrize(
    ("others", "options"),
    [
        ([], {"times_matter": True}),
        (["6/5/2027 9:00"], {"students": "11"}),
        (["13/5/2027 9:00", "5/13/2027 9:00"], {"times_matter": True}),
    ],
)
def test_an_unclear_date_that_matters_is_refused(others, options):
    with pytest.raises(AutograderError, match=r"a.csv, row 2: in '5/6/2027 9:00'.*dates = \"day-first\""):
        read("5/6/2027 9:00", *others, **options)


@pytest.mark.parametrize(
    "text", ["soon", "31/31/2027 9:00", "2027-01-14 9:00 IST", "2027-01-14 25:00", "9:00"]
)
def test_an_unreadable_time_is_a_fault_only_if_times_matter(text):
    [lenient], [strict] = read(text), read(text, times_matter=True)
    assert (lenient.time, lenient.fault) == ("", "")
    assert text in strict.fault
    assert strict.answers["1a"] == "5"


@pytest.mark.parametrize(
    ("zone", "name", "offset"),
    [
        ("Asia/Shanghai", "CST", "+08:00"),
        ("Asia/Hong_Kong", "CST", "+08:00"),
        ("America/Havana", "CST", "-05:00"),
        ("America/New_York", "CST", "-06:00"),
        ("Asia/Kolkata", "IST", "+05:30"),
        ("Europe/Dublin", "IST", "+01:00"),
        ("Asia/Tokyo", "JST", "+09:00"),
        ("Asia/Shanghai", "EST", "-05:00"),
    ],
)
def test_a_zones_name_means_the_courses_own_zone_first(zone, name, offset):
    assert times(f"2027-03-14 20:00 {name}", zone=ZoneInfo(zone)) == [f"2027-03-14T20:00:00{offset}"]
