"""Random functions of two integers, which always end and stay within 64 bits."""

import random

VARIABLES = "abcd"


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.loops = 0

    def fill(self, forms, depth):
        """One of the forms, with an expression for each E, a condition for C, a variable for V."""
        makers = {"E": self.expression, "C": self.condition, "V": self.variable}
        return "".join(makers[c](depth) if c in makers else c for c in self.random.choice(forms))

    def variable(self, _):
        return self.random.choice(VARIABLES)

    def expression(self, depth):
        if depth <= 0 or self.random.random() < 0.25:
            return self.random.choice([*VARIABLES * 2, "0", "1", "2", "-3", "7"])
        forms = ["(E + E)", "(E - E)", "(E * E % 101)", "(E // (E % 5 + 1))", "(E ^ E)", "(-E)"]
        forms += ["(E if C else E)", "(E and E)", "(E or E)", "min(E, E)", "max(E, E)", "int(C)"]
        return self.fill([*forms, "(E, E, E)[E % 3]", "(V := E % 50)", "int(m[E % 2])"], depth - 1)

    def condition(self, depth):
        forms = ["E < E", "E == E", "E % 2 != 0", "E <= E < E", "E in (1, E)"]
        if depth > 0:
            forms += ["(C and C)", "(C or C)", "(not C)", "(C if C else C)"]
        return self.fill(forms, depth - 1)

    def block(self, depth, in_loop):
        count = self.random.randint(1, 3)
        lines = [line for _ in range(count) for line in self.statement(depth, in_loop)]
        if self.random.random() < 0.15:
            lines.append(self.leave(in_loop))
        return [f"    {line}" for line in lines]

    def leave(self, in_loop):
        return self.fill(["return E + a + m[0]", *["break", "continue"] * 2 * in_loop], 1)

    def loop(self, depth):
        self.loops += 1
        count = f"n{self.loops}"
        if self.random.random() < 0.3:
            tests = [f"while {count} < 3 and C:", f"while {count} < 2:", "while 1:"]
            guard = [f"    {count} += 1", f"    if {count} > 3: break"]
            head = [f"{count} = 0", self.fill(tests, 1), *guard]
        else:
            forms = ["V in range(E % 4)", "V in range(E % 5, -1, -2)", "V in (E, E)", "V in ()"]
            forms += ["V, V in enumerate((E, 4))", "V, V in zip(range(E % 4), (E, E))"]
            forms += ["V in reversed(range(2))", "V in range(9)[E % 9 :: 4]"]
            head = [f"for {self.fill(forms, 1)}:"]
        return [*head, *self.block(depth - 1, True)]

    def statement(self, depth, in_loop):
        choice = self.random.random()
        if depth <= 0 or choice < 0.35:
            forms = ["V = E % 97", "V += E % 7", "V, V = V, E % 31", "V = 1", "m[E % 2] += E % 9"]
            return [self.fill(forms, 2)]
        if choice < 0.5:
            return [self.fill(["if C:"], 1), f"    {self.leave(in_loop)}"]
        if choice < 0.72:
            lines = [self.fill(["if C:"], 2), *self.block(depth - 1, in_loop)]
        else:
            lines = self.loop(depth)
        if self.random.random() < 0.4:
            lines += ["else:", *self.block(depth - 1, in_loop)]
        return lines


def write_program(seed):
    """The source of `program_<seed>`. It stores in the two items of a global's `cells[x, y]`."""
    writer = Writer(seed)
    start = [f"def program_{seed}(x, y):", "    a, b, c, d = int(x), int(y), 0, 1"]
    start += ["    m = cells[x, y]", "    m[0] = m[1] = 0"]
    body = [f"    {line}" for _ in range(3) for line in writer.statement(3, False)]
    return "\n".join([*start, *body, "    return a + 3 * b + 5 * c + 7 * d + m[0] - m[1]\n"])
