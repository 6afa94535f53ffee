"""Shows how far a download or a reading has come. A program with a display of its own replaces `display`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

# It is told how much is done, and may raise an error to stop the work.
Update = Callable[[int], None]
# From a label and the total.
Display = Callable[[str, int], AbstractContextManager[Update]]

_SECONDS_BEFORE_A_BAR = 2


@contextmanager
def bar_on_standard_error(label: str, total: int) -> Iterator[Update]:
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit="", unit_scale=True, delay=_SECONDS_BEFORE_A_BAR, leave=False) as bar:
        yield lambda done: bar.update(done - bar.n)


display: Display = bar_on_standard_error
