"""Which of these prints are on the same paper?

`print_vectors` describes the prints, `tree` joins them and chooses the cut, `membership` and
`answer` make the groups, `changes` saves them as an editor leaves them, and `saved` reads them.
"""
