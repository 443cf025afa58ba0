from datetime import date

import pytest

from evenhand.formats.dates import read_dates


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-04", " 2026-03-04 09:30:00", "2026-03-03T23:30:00-05:00", "20260304"),
        *("2026-03-04T09:30:00.1234567Z", "2026/3/4 9:30", "04.03.2026", "4 March 2026"),
        *("Mar 4, 2026 9:30 AM", "Wed, 04 Mar 2026 09:30:00 GMT", "4-Mar-26", "46085"),
        *("1772616600", "1772616600.5", "1772616600000", "1772616600000000000"),
    ],
)
def test_one_day_as_logs_and_spreadsheets_write_it(text):
    assert read_dates([text]) == {text: date(2026, 3, 4)}


@pytest.mark.parametrize(("other", "month"), [("25/04/2026", 4), ("4/25/26 1:05 PM", 3)])
def test_another_date_of_the_column_shows_which_comes_first(other, month):
    assert read_dates(["03/04/2026", other])["03/04/2026"].month == month


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["01/01/2026", "03/04/2026"], "'03/04/2026' can be read in two ways, as 3 April or 4 Mar"),
        (["25/04/2026", "04/25/2026"], "'25/04/2026' has the day first"),
        (["2026-03-04", "soon"], "'soon' is not a date"),
        (["31/02/2026"], "not a date"),
        (["7"], "not a date"),
    ],
)
def test_a_column_that_is_unclear_is_refused(texts, cause):
    with pytest.raises(ValueError, match=cause):
        read_dates(texts)
