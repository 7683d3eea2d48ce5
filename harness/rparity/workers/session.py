"""What a worker keeps from one request to the next."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rparity.workers.mailbox import Mailbox

if TYPE_CHECKING:
    from rparity.workers.language import Language


@dataclass
class Session:
    mailbox: Mailbox
    channels: tuple[int, ...] = ()  # the descriptors through which it is asked, and answers
    language: "Language | None" = None  # of the script that has run here
    kept: dict[str, Any] = field(default_factory=dict)  # whatever a request leaves for later ones
