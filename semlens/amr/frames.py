"""The PropBank frames whose numbered roles can't be compared as they stand. The lists are ours."""

# The two sides of these may change places: Ada met Ben if Ben met Ada.
_SYMMETRIC = {
    (0, 1): """argue-02 battle-01 brawl-01 collaborate-01 collide-01 collude-01 combat-01
        compete-01 compete-02 confer-01 cooperate-01 correspond-01 date-02 differ-01 disagree-01
        dispute-01 diverge-01 duel-01 feud-01 fight-01 interact-01 meet-02 meet-03 negotiate-01
        overlap-01 parallel-01 quarrel-01 squabble-01 vie-01 wrestle-01""",
    (0, 2): "agree-01 bicker-01 chat-01 cohabit-01 conspire-01 converse-01 dance-01",
    (1, 2): """adjoin-01 align-01 alternate-01 associate-01 blend-01 border-01 close-10 close-11
        close-13 coexist-01 coincide-01 combine-01 comparable-03 compare-01 concurrent-02
        connect-01 consistent-01 contrast-01 correlate-01 correspond-02 couple-01 differ-02
        distant-02 engagement-02 equal-01 equate-01 identical-01 link-01 match-01 merge-01 mix-01
        near-02 neighbor-01 relate-01 resemble-01 same-01 synchronize-01 unite-01""",
    (0, 1, 2): "marry-01 wed-01",  # parsers number the spouses either way
}
# Each tells one event from the other side, with these two roles exchanged. They are renumbered
# as in its converse: the seller of sell-01 becomes :ARG2, as in buy-01.
_CONVERSE = {
    (0, 2): "sell-01 lend-01 loan-01 export-01 rent-02 lease-02 bequeath-01 teach-01",
    (0, 1): "belong-01",
    (1, 2): "precede-01",
}


def _renumbered() -> dict[tuple[str, str], str]:
    roles: dict[tuple[str, int], int] = {}
    for numbers, frames in _SYMMETRIC.items():
        roles |= {(frame, n): numbers[0] for frame in frames.split() for n in numbers}
    for (one, other), frames in _CONVERSE.items():
        for frame in frames.split():
            roles |= {(frame, one): other, (frame, other): one}
    return {(frame, f":arg{old}"): f":arg{new}" for (frame, old), new in roles.items()}


COMPARED_AS = _renumbered()  # by frame and role
