"""The generator SFC64, for kernels. Its state is four words, as NumPy's is."""

import numpy as np

from blackjack.analysis.kernels.compiling import inlined

Word = np.uint64
Generator = tuple[Word, Word, Word, Word]


@inlined
def next_word(generator: Generator) -> tuple[Word, Generator]:
    a, b, c, counter = generator
    word = a + b + counter
    rotated = (c << Word(24)) | (c >> Word(40))
    return word, (b ^ (b >> Word(11)), c + (c << Word(3)), rotated + word, counter + Word(1))
