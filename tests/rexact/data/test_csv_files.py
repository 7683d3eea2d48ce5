import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from oracle import r
from pairs import ROOT

DESCRIBE = """list(names = names(d), rows = if (.row_names_info(d) > 0) rownames(d),
    columns = unname(lapply(d, function(v) list(class = class(v), levels = levels(v), missing = is.na(v),
        values = if (is.character(v)) v[!is.na(v)] else as.double(v)[!is.na(v)]))))"""
DTYPES = {"logical": "b", "integer": "i", "numeric": "f", "character": "O", "factor": "O"}


def assert_as_r(path, arguments="", **options):
    expected = r(f"d <- read.csv(path{arguments}); {DESCRIBE}", path=str(path))
    frame = R.read_csv(path, **options)
    assert list(frame.columns) == list(expected["names"])
    assert list(map(str, frame.index)) == list(
        map(str, range(len(frame)) if expected["rows"] is None else expected["rows"])
    )
    for (_, ours), theirs in zip(frame.items(), expected["columns"], strict=True):
        (kind,), present = theirs["class"], ours.dropna()
        assert_array_equal(ours.isna(), theirs["missing"])
        assert ours.dtype.kind == ("f" if kind == "integer" and ours.hasnans else DTYPES[kind])
        assert isinstance(ours.dtype, pd.CategoricalDtype) == (kind == "factor")
        if kind == "factor":
            assert list(ours.cat.categories) == list(theirs["levels"])
        assert list(present.cat.codes + 1 if kind == "factor" else present) == list(theirs["values"])


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "data.csv").write_bytes(text.encode(encoding))
        return tmp_path / "data.csv"

    return save


@pytest.mark.parametrize("name", ["credit", "boston", "sonar"])
def test_real_files(name):
    assert_as_r(ROOT / "data" / f"{name}.csv", ", stringsAsFactors = TRUE", strings_as_factors=True)


def test_every_pair_of_fields_gets_the_type_that_r_gives_it(saved):
    fields = ["T", "FALSE", "true", " T", "", " ", '""', "NA", '"NA"', " NA", "1", " -2", "3 ", "+007", '"4"']
    fields += [
        "1.",
        ".5",
        ".",
        "-",
        "1e3",
        "1e",
        "2E-2 ",
        "1d2",
        "1L",
        "1.2.3",
        "0x1A",
        "-inf",
        "NaN",
        "1e400",
    ]
    fields += [
        "2147483647",
        "-2147483648",
        "0e99999",
        "a",
        'a"b,c"d',
        '"a""b"',
        '"a\r\nb"',
        ' "é" ',
        "#",
        "\\",
    ]
    columns = [(first, second) for first in fields for second in fields]
    assert_as_r(saved("\n".join(map(",".join, zip(*columns, strict=True)))), ", header = FALSE", header=False)


def test_numbers_have_the_last_bits_of_r(saved):
    rng = np.random.default_rng(1)
    x = rng.normal(size=6000) * 10.0 ** rng.integers(-5, 6, 6000)
    far = rng.normal(size=6000) * 10.0 ** rng.integers(-322, 308, 6000)
    rows = [
        f"{a:.6f},{a:.15g},{a!r},{a:.25f},{b:.8e},{b!r}"
        for a, b in zip(x.tolist(), far.tolist(), strict=True)
    ]
    path = saved("\n".join(["a,b,c,d,e,f", *rows]))
    assert_as_r(path)
    assert (R.read_csv(path).e != [float(f"{value:.8e}") for value in far]).any()


@pytest.mark.parametrize(
    ("text", "arguments", "options"),
    [
        ('\ufeff"a",b\r\n1,x\r\n', "", {}),
        ('\n\na,b\r1,x\r\r2\r,\r \r""\r3,y', "", {}),
        (' a , b c ," d ",1e,_f,.5,if,NA,a,a,a.1,b.c,,,é,µ%,x²\n', "", {}),
        ("a b,a b,\n1,2,3\n", ", check.names = FALSE", {"check_names": False}),
        ("a,b\n01,2,3\n02,5,6\n", "", {}),
        ("a,b\n" + "1,2\n" * 5 + "3,4,\n5,6\n", "", {}),
        (",a\n3,2\n4,5\n", ", row.names = 1", {"row_names": 0}),
        ("a,b\n1,x\n", ", row.names = 'b'", {"row_names": "b"}),
        ("a;b\n1,5;1.5\n", ", sep = ';', dec = ','", {"sep": ";", "dec": ","}),
        ("a\tb\n\t'x\ty'\n1\t\"\n", ", sep = '\\t', quote = \"'\"", {"sep": "\t", "quote": "'"}),
        ("a,b,c\nNA,?,\n-9,2,x\n", ", na.strings = c('?', '-9', '')", {"na_strings": ["?", "-9", ""]}),
        ('a,b,c\n x , " y " , NA\n \n T,z,1 \n', ", strip.white = TRUE", {"strip_white": True}),
        ("title\n\na,b\n1,2\n3,4\nend,\n", ", skip = 1, nrows = 2", {"skip": 1, "nrows": 2}),
        (
            "1,2\n",
            ", FALSE, col.names = c('a b', 'c', 'd')",
            {"header": False, "col_names": ["a b", "c", "d"]},
        ),
        ("a,b\n,B\nb,a\nNA,A\n", ", stringsAsFactors = TRUE", {"strings_as_factors": True}),
    ],
)
def test_layouts_and_options(saved, text, arguments, options):
    assert_as_r(saved(text), arguments, **options)


def test_another_encoding(saved):
    path = saved("größe\né\n", "latin1")
    assert_as_r(path, ", fileEncoding = 'latin1'", file_encoding="latin1")
    with pytest.raises(R.RexactError, match="Give its file_encoding"):
        R.read_csv(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [("a;b\n1,5;2\n", "sep=';'"), ("Sales,,\na,b,c\n1,2,3\n", "title"), ("a,b\n1,2,\n3,4,\n", "to the left")],
)
def test_what_r_misreads_is_read_alike_with_a_warning(saved, text, message):
    with pytest.warns(UserWarning, match=message):
        assert_as_r(saved(text))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("\n", {}, "no rows"),
        ('a,b\n1,2\n3,5" pipe\n', {}, "quote in line 3 is never closed"),
        ("a,b\n\n" + "1,2\n" * 5 + "1,2,3\n", {}, "Line 8 has 3 fields, but there are 2 columns"),
        ("title\na,b,c\n1,2,3\n", {}, "Line 2 has 3 fields"),
        ("a\n1,2\n1,3\n", {}, "Row names must be distinct"),
        ("a\0b\0", {}, "file_encoding"),
        ("a\n1\n", {"row_names": "b"}, "row_names must be"),
        ("a\n1\n", {"sep": ""}, "one ASCII character"),
        ("a\n1\n", {"stringsAsFactors": True}, "Did you mean strings_as_factors"),
    ],
)
def test_bad_input(text, options, message):
    with pytest.raises(R.RexactError, match=message):
        R.read_csv(io.StringIO(text), **options)
