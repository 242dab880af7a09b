"""Look closely at paper: its roughness, its laid and chain lines, and its very fibres.

Arrays in, plain values out. `measures` measures one image, and `same_sheet` lays two over each
other. Lengths are in pixels unless a name says otherwise.
"""
