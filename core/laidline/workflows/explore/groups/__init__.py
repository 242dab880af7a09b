"""Which of these prints are on the same paper?

`measuring` describes the prints, `tree` joins them and chooses the cut, `answer` makes the groups,
and `changes` keeps what people do to them.
"""
