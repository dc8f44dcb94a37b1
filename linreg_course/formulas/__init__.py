"""From a formula and a table to X and y. formulaic builds them, between our guards.

`parsing` reads the formula, `rows` keeps the complete rows, `functions` computes each factor and
`design` has formulaic code and multiply the factors. `pitfalls` and `levels` hold the guards.
"""
