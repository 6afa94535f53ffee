"""word2vec's inner loop, with five negative samples.

A window's words share one draw of negatives, so its update is a small matrix product that stays in registers: the
window's input rows against six output rows. CBOW is the same product with one input row, the window's mean.
"""

import numpy as np

from polyseme.maths.simd import (
    LANES,
    Lanes,
    add,
    divided,
    inlined,
    kernel,
    larger,
    load,
    multiply_add,
    padded_zeros,
    prefetch,
    prefetch_to_read,
    smaller,
    splat,
    store,
    times,
    totals,
)

NEGATIVES = 5
# A word from the pool serves as each of the negatives in turn, this many windows apart. So it is fetched from memory
# once for all five, and every word is still drawn as often as in word2vec.
_STRIDE = 11
_OUTPUTS = NEGATIVES + 1
# Beyond this, the sigmoid is 0 or 1 to three places.
_SATURATED = 7.5


@inlined
def _random(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The next state of Knuth's 64-bit generator, and its upper 32 bits."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, state >> np.uint64(32)


@inlined
def _sigmoid(x: Lanes) -> Lanes:
    """The sigmoid to four places, by Lambert's fraction for tanh."""
    x = smaller(larger(x, splat(-_SATURATED)), splat(_SATURATED))
    y = times(x, x)
    above = multiply_add(multiply_add(splat(21), y, splat(5040)), y, splat(166_320))
    below = multiply_add(multiply_add(add(y, splat(840)), y, splat(75_600)), y, splat(665_280))
    return add(splat(0.5), divided(times(x, above), below))


@inlined
def _learn(
    source: np.ndarray,
    destination: np.ndarray,
    rows: np.ndarray,
    count: int,
    outputs: np.ndarray,
    targets: np.ndarray,
    steps: np.ndarray,
    truth: Lanes,
    rates: Lanes,
    width: int,
) -> None:
    """One gradient step for `count` rows of `source` against `targets`, of which the first is the true word.

    `rows` and `targets` are flat offsets. The rows' changes are added to `destination`; `steps` is scratch space.
    """
    t0, t1, t2, t3, t4, t5 = targets[0], targets[1], targets[2], targets[3], targets[4], targets[5]
    for i in range(count):
        row = rows[i]
        s0 = s1 = s2 = s3 = s4 = s5 = splat(0)
        for at in range(0, width, LANES):
            x = load(source, row + at)
            s0 = multiply_add(x, load(outputs, t0 + at), s0)
            s1 = multiply_add(x, load(outputs, t1 + at), s1)
            s2 = multiply_add(x, load(outputs, t2 + at), s2)
            s3 = multiply_add(x, load(outputs, t3 + at), s3)
            s4 = multiply_add(x, load(outputs, t4 + at), s4)
            s5 = multiply_add(x, load(outputs, t5 + at), s5)
        store(steps, i * LANES, totals((s0, s1, s2, s3, s4, s5)))
    for i in range(count):
        store(steps, i * LANES, times(rates, multiply_add(splat(-1), _sigmoid(load(steps, i * LANES)), truth)))
    for at in range(0, width, LANES):
        o0, o1, o2 = load(outputs, t0 + at), load(outputs, t1 + at), load(outputs, t2 + at)
        o3, o4, o5 = load(outputs, t3 + at), load(outputs, t4 + at), load(outputs, t5 + at)
        d0 = d1 = d2 = d3 = d4 = d5 = splat(0)
        for i in range(count):
            x, y = load(source, rows[i] + at), load(destination, rows[i] + at)
            g0, g1, g2 = splat(steps[i, 0]), splat(steps[i, 1]), splat(steps[i, 2])
            g3, g4, g5 = splat(steps[i, 3]), splat(steps[i, 4]), splat(steps[i, 5])
            d0, d1, d2 = multiply_add(g0, x, d0), multiply_add(g1, x, d1), multiply_add(g2, x, d2)
            d3, d4, d5 = multiply_add(g3, x, d3), multiply_add(g4, x, d4), multiply_add(g5, x, d5)
            y = multiply_add(g0, o0, multiply_add(g1, o1, multiply_add(g2, o2, y)))
            store(destination, rows[i] + at, multiply_add(g3, o3, multiply_add(g4, o4, multiply_add(g5, o5, y))))
        for target, change in ((t0, d0), (t1, d1), (t2, d2), (t3, d3), (t4, d4), (t5, d5)):
            store(outputs, target + at, add(load(outputs, target + at), change))


def train_sentences(
    text: tuple[np.ndarray, np.ndarray, np.ndarray],
    sampling: tuple[np.ndarray, np.ndarray, np.ndarray],
    inputs: np.ndarray,
    outputs: np.ndarray,
    window: int,
    skipgram: bool,
    rates: tuple[float, float],
    seed: np.uint64,
) -> None:
    """Trains on `tokens[starts[i]:ends[i]]` for each i, while the learning rate falls from the first to the last.

    `text` is the tokens, the starts and the ends. `sampling` is `rows_of_words`, `keep_below` and `negatives`.
    A token is kept if 32 random bits are below its `keep_below`. `negatives` is a shuffled pool of rows, read in turn.
    """
    _, starts, ends = text
    sentence = np.zeros((ends - starts).max() + window + 2, np.int64)
    rows, targets, only_row = np.zeros(2 * window, np.int64), np.zeros(_OUTPUTS, np.int64), np.zeros(1, np.int64)
    steps, (truth, teaching) = padded_zeros(2 * window, _OUTPUTS), padded_zeros(2, _OUTPUTS)
    truth[0] = teaching[0] = 1
    # The length of a tuple is part of its type, so the kernel is compiled for this very width.
    vectors_in_a_row = (0,) * (inputs.shape[1] // LANES)
    # Numba leaves out the code that a None rules out.
    mean, change = (None, None) if skipgram else np.zeros((2, 1, inputs.shape[1]), np.float32)
    settings = window, *rates, seed, vectors_in_a_row
    scratch = sentence, rows, targets, only_row, steps, truth, teaching
    _train(text, sampling, inputs, outputs, settings, scratch, mean, change)


@kernel
def _train(
    text: tuple[np.ndarray, ...],
    sampling: tuple[np.ndarray, ...],
    inputs: np.ndarray,
    outputs: np.ndarray,
    settings: tuple[int, float, float, np.uint64, tuple[int, ...]],
    scratch: tuple[np.ndarray, ...],
    mean: np.ndarray | None,
    change: np.ndarray | None,
) -> None:
    tokens, starts, ends = text
    rows_of_words, keep_below, negatives = sampling
    window, first_rate, last_rate, seed, vectors_in_a_row = settings
    sentence, rows, targets, only_row, steps, truth, teaching = scratch
    width = LANES * len(vectors_in_a_row)
    state, bits = _random(seed)
    last_draw = len(negatives) - NEGATIVES * _STRIDE
    draw = np.int64(bits) % last_draw
    for number in range(len(starts)):
        rate = np.float32(first_rate + (last_rate - first_rate) * number / len(starts))
        length, coming = 0, starts[min(number + 1, len(starts) - 1)]
        prefetch_to_read(tokens, coming)
        prefetch_to_read(tokens, coming + LANES)
        for place in range(starts[number], ends[number]):
            word = np.uint64(tokens[place])
            state, bits = _random(state)
            sentence[length] = np.int64(rows_of_words[word]) * width
            length += np.int64(bits) < keep_below[word]
        # Each window fetches the next one's rows from memory, and this fetches the first one's.
        for at in range(0, width, LANES):
            prefetch(outputs, sentence[0] + at)
            for other in range(window + 1):
                prefetch(inputs, sentence[other] + at)
        for centre in range(length if length > 1 else 0):
            targets[0] = sentence[centre]
            for j in range(NEGATIVES):
                targets[j + 1] = np.int64(negatives[draw + j * _STRIDE]) * width
                # A negative sample that happens to be the true word teaches nothing.
                teaching[j + 1] = targets[j + 1] != targets[0]
            rates = times(splat(rate), load(teaching, 0))
            draw = draw + 1 if draw + 1 < last_draw else 0
            for at in range(0, width, LANES):
                prefetch(outputs, sentence[centre + 1] + at)
                prefetch(inputs, sentence[centre + window + 1] + at)
                prefetch(outputs, np.int64(negatives[np.uint64(draw + (NEGATIVES - 1) * _STRIDE + 1)]) * width + at)
            state, bits = _random(state)
            reach = 1 + (np.int64(bits) * window >> 32)
            count = 0
            for other in range(max(centre - reach, 0), min(centre + reach + 1, length)):
                if other != centre:
                    rows[count] = sentence[other]
                    count += 1
            if mean is None:
                _learn(inputs, inputs, rows, count, outputs, targets, steps, load(truth, 0), rates, width)
                continue
            for at in range(0, width, LANES):
                summed = splat(0)
                for i in range(count):
                    summed = add(summed, load(inputs, rows[i] + at))
                store(mean, at, multiply_add(summed, splat(1 / count), splat(0)))
                store(change, at, splat(0))
            _learn(mean, change, only_row, 1, outputs, targets, steps, load(truth, 0), rates, width)
            for at in range(0, width, LANES):
                for i in range(count):
                    store(inputs, rows[i] + at, add(load(inputs, rows[i] + at), load(change, at)))
