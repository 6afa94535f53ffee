"""The paper's equations and our variant's, a node at a time. `xp` is NumPy, or jax.numpy for gradients."""

import numpy as np


def parents(weights, side, words, xp):
    """Equation 1: the node over the first word, over the first two, and so on."""
    matrices, biases = weights[f"fold_{side}"], weights[f"fold_{side}_bias"]
    nodes = words[:1]
    for step, word in enumerate(words[1:]):
        step = min(step, len(matrices) - 1)
        nodes.append(xp.tanh(xp.concatenate([nodes[-1], word]) @ matrices[step] + biases[step]))
    return nodes


def unfolded(weights, side, node, count, xp):
    """Equation 4: the `count` words under a node."""
    words = []
    for _ in range(count - 1):
        word, node = xp.split(xp.tanh(node @ weights[f"unfold_{side}"] + weights[f"unfold_{side}_bias"]), 2)
        words.insert(0, word)
    return [node, *words] if count else []


def error(words, rebuilt):
    """Equation 5."""
    return sum(((word - other) ** 2).sum() for word, other in zip(words, rebuilt, strict=True))


def occurrence(weights, vectors, position, sense, unfold_each_parent, xp=np):
    """The error and the code of one occurrence."""
    sides = {"left": list(vectors[:position]), "right": list(vectors[position + 1 :][::-1])}
    nodes = {side: parents(weights, side, words, xp) for side, words in sides.items()}
    left, right = (nodes[side][-1] if nodes[side] else xp.zeros_like(sense) for side in sides)
    code = xp.tanh(xp.concatenate([left, sense, right]) @ weights["join"] + weights["join_bias"])
    left, rebuilt_sense, right = xp.split(xp.tanh(code @ weights["split"] + weights["split_bias"]), 3)
    total = error([sense], [rebuilt_sense])
    for (side, words), top in zip(sides.items(), (left, right), strict=True):
        rebuilt = unfolded(weights, side, top, len(words), xp)
        total += error(words, rebuilt)
        for span in range(2, len(words) + 1):
            own = unfolded(weights, side, nodes[side][span - 1], span, xp) if unfold_each_parent else rebuilt[:span]
            total += error(words[:span], own)
    return total, code


def epoch(weights, sentences, marked, settings):
    """The mean error, the codes and the evolved vectors after one pass in order, with no learning."""
    senses, errors, codes = weights.get("senses", weights["words"]).copy(), [], []
    for number, sentence in enumerate(sentences):
        for position in range(len(sentence)) if marked is None else [marked[number]]:
            word = sentence[position]
            sense = senses[word] if settings.evolve else weights["words"][word]
            total, code = occurrence(weights, weights["words"][sentence], position, sense, settings.unfold_each_parent)
            senses[word] = code
            errors.append(total)
            codes.append(code)
    return np.mean(errors), np.array(codes), senses


def guess(weights, sentence, position):
    """Our variant: the vector that points to the words that would fit the place."""
    vectors, word = weights["words"][sentence], sentence[position]
    sides = {"left": list(vectors[:position]), "right": list(vectors[position + 1 :][::-1])}
    tops = [[0 * vectors[0], *parents(weights, side, words, np)][-1] for side, words in sides.items()]
    heads, gates = [], weights.get("gates", [])
    for head in range(len(gates)):
        pooled, total = 0 * vectors[0], 1
        for place, vector in enumerate(vectors):
            hidden = np.tanh(vector @ weights["salience_hidden"] + weights["salience_hidden_bias"])
            score = (hidden @ weights["salience"] + weights["salience_bias"])[head]
            score += weights["offset_bias"][np.clip(place - position, -6, 6) + 6, head]
            score -= abs(place - position) / np.exp(weights["log_reach"][head])
            if sentence[place] != word:
                pooled, total = pooled + np.exp(score) * vector, total + np.exp(score)
        heads.append(pooled / total)
    drive = np.concatenate(tops + heads) @ weights["hidden"] + weights["hidden_bias"]
    gelu = drive * (1 + np.tanh(np.sqrt(2 / np.pi) * (drive + 0.044715 * drive**3))) / 2
    return gelu @ weights["guess"] + weights["guess_bias"] + sum(map(np.multiply, gates, heads))
