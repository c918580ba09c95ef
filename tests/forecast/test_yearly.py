import numpy as np
import pytest

from ml.datasets.tables import RecordingError
from ml.forecast.yearly import read_yearly

FIRES = [9100, 9400, 8800, 9050]


def read(text, target="fires"):
    return read_yearly("t.csv", text.encode(), target)


@pytest.mark.parametrize(
    "text",
    [
        "year,fires\n2020,9100\n2021,9400\n2022,8800\n2023,9050\n",
        "\ufeffBlazes\r\n\r\n YEAR ;Fires\r\n2023;9.050\r\n2022;8.800\r\n;\r\n2021;9.400\r\n2020;9.100",
        'Year,Fires\n2020,"9,100"\n2021,"9,400"\n2022,"8,800"\n2023*,"9,050*"\nTotal,"36,350"\n* draft\n',
        "fires\tyear\n9100.0\t2020-12-31\n9400.0\tFY2021\n8800.0\t2022/23\n9 050\t2023.0\n",
        "year,fires,note\n2020,9100,x\n2021,9400,\n2021,9400,\n2022,8800,\n2023,9050,\n2024,\N{EM DASH},\n",
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(text):
    table = read(text, "FIRES")

    assert (table.years, table.factors) == (range(2020, 2024), ["fires"])
    assert table.target[:, 0].tolist() == FIRES


def test_gaps_stay_gaps():
    table = read("year,loss,fires,area\n2018,$5,1,\n2020,N/A,2,\n2021,7,3,\n2022,8,,\n2023,9,5,\n")

    assert table.factors == ["fires", "loss"]
    np.testing.assert_equal(
        table.values[:, 0].T, [[1, np.nan, 2, 3, np.nan, 5], [5, np.nan, np.nan, 7, 8, 9]]
    )
    assert table.notes == ["No figure for fires in 2019, 2022."]


@pytest.mark.parametrize("column, whole", [("Province", "Total"), ("place", "Ruritania")])
def test_a_row_for_the_whole_country_is_not_counted_as_a_region(column, whole):
    rows = (
        f"{y},North,10\n{y},{'south.' if y > 2020 else 'South'},20\n{y},{whole},30\n"
        for y in range(2020, 2024)
    )
    table = read(f"year,{column},fires\n" + "".join(rows))

    assert table.regions == ["North", "South"]
    assert table.notes == [f"{whole!r} is left out as a total of the rest."]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "the file is empty"),
        ("year,fires\n", "too few years: 0"),
        (
            "year,fires\n2020,1\n2021,\n2022,3\n2023,4\n",
            "too few years: 3 with a figure for fires.*at least 4",
        ),
        ("when,fires\n2020,1\n", "no column for year"),
        ("year,blazes\n2020,1\n", "no column 'fires' to forecast; it has 'blazes'"),
        ("year,fires\n2020,1\n2020,2\n", "line 3: 2020 has a second row"),
        ("year,fires\n20,1\n", "line 2: year '20' is not a year"),
        ("year,fires\n2020,-1\n", "line 2: fires '-1' is negative"),
        ("year,fires,loss\n2020,1,5\n2021,1,5o\n", "line 3: loss '5o' is not a number"),
        ("year;fires;loss\n2020;1;1,200\n", "decimal comma or a thousands comma"),
        ("year,state,fires\n2020,A,1\n2021,A,1\n2022,A,1\n2023,A,1\n2024,B,1\n", "'A' stops before 'B'"),
        ("year,region,fires\n2020,,1\n", "line 2: the region is blank"),
        ("year,region,fires\n" + "".join(f"2020,r{i},1\n" for i in range(251)), "251 regions"),
        ("year,fires\n" + "2020,1\n" * 5001, "5,001 rows"),
        ("year,fires\n" + "2020,1\n" * 40_000, "at most 256 KiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_table_that_cannot_be_used_is_refused_with_the_cause(text, cause):
    with pytest.raises(RecordingError, match=cause):
        read(text)


def test_a_region_that_has_ceased_is_not_carried_into_the_total():
    table = read(
        "year,region,fires,loss\n2019,Old,9,\n" + "".join(f"{y},New,5,1e3\n" for y in range(2020, 2024))
    )

    assert (table.years, table.regions, table.values[0].tolist()) == (range(2020, 2024), ["New"], [[5, 1000]])
    assert table.notes == ["'Old' is left out: it has no fires after 2020."]
