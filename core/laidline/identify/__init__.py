"""All that decides a verdict. It runs on arrays and listings, with no workspace.

`papers` and `twins` say which references belong together. `score` sets a query beside the
`references`, `checks` and `rigs` find what forbids a verdict, and `rule` gives it. `calibration`
runs that same score and rule with one paper left out, and `limits` reads the results.
"""
