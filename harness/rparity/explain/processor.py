"""What R's processor may have to do with a difference."""

from collections.abc import Iterator

from rparity.trace import Trace


def arm_remarks(r: Trace) -> Iterator[str]:
    if (platform := r.setting.get("platform", "")).startswith(("aarch64", "arm")):
        forests = " It grows other regression forests, whose predictions may differ by a few percent."
        yield (
            f"This R runs on ARM ({platform}), and rounds otherwise than on x86-64, whose numbers rexact "
            f"gives.{forests if 'randomForest' in r.versions else ''} To rule that out, record R on x86-64 "
            "and use `rparity run --recorded`, or judge over --seeds."
        )
