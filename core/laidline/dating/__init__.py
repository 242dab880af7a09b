"""All that decides a paper's years, and a claimed date or maker. It runs on arrays.

`witnesses` says what each reference can testify to, and `likeness` finds those that look like a
paper. `years` tests each year by them and `makers` one maker, both against the `limits` that
trials set. `reasons` holds the plain counts behind an answer.
"""
