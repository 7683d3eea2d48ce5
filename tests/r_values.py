"""R values in the harness's model, converted in this process so that a test takes milliseconds."""

import io
import json
import zipfile

from oracle import r
from rparity.judging.value import Case, judge_value
from rparity.recording.value_codec import CONTENTS, Encoder, decode_value
from rparity.rules import Request, Rule, Selector
from rparity.values.from_python import from_python


def r_value(code):
    r("NULL")  # starts R
    from rpy2.rinterface import evalr

    from rparity.workers.r.startup import our_r
    from rparity.workers.r.values import LIMITS, from_r

    return from_r(our_r()["describe"](evalr(f"local({{{code}}})"), *LIMITS))


def judged(code, python, inputs=(), **rule):
    """`inputs` are pairs of a name and R code, for R's earlier variables."""
    request = Request("x", Selector("x"), Selector("x"), Rule(**rule))
    earlier = {name: r_value(source) for name, source in inputs}
    return judge_value(Case(request, r_value(code), from_python(python), earlier, statement=code))


def recorded(value):
    encoder = Encoder()
    with zipfile.ZipFile(io.BytesIO(encoder.archive(encoder.value(value)))) as archive:
        return decode_value(json.loads(archive.read(CONTENTS)), archive)
