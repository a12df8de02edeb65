from typing import Never, final

def _tap(mailbox: Mailbox, log: object) -> None: ...
def check_topic(topic: object, caller: str) -> None: ...

@final
class Subscription:
    """Holds a callable that hears posted messages, until cancelled."""

    def __init__(self, *args: Never, **options: Never) -> None: ...
    def cancel(self) -> None:
        """Stop hearing messages, at once. Cancelling again does nothing."""

@final
class Mailbox: ...

__test__: dict[str, str]
