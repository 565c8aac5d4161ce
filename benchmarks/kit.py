"""CPU time of a full conformance check."""

import time

from blackjack import Blackjack
from blackjack.testing import check_engine

if __name__ == "__main__":
    for strict in (False, True):
        start = time.process_time()
        report = check_engine(Blackjack, strict=strict)
        print(f"strict={strict}: {time.process_time() - start:.1f} s of CPU. {report}")
