"""Which photo each file is, so that stored work follows it through moves, renames, turns and resizes.

Work is stored under a photo's id, which never changes, and positions are stored as on the picture that was
first seen. So following a photo rewrites nothing but its `Record`: it is one step, and works in a read-only
folder too. `matching` pairs the records with the files as they are now, the `Roster` holds the pairs, and
`Identities` says what follows from them.
"""
