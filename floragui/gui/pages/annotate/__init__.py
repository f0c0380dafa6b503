"""The Annotate page. The `Desk` knows which photo is open and what is selected, and everything else follows
its signals: the `Stage` feeds the canvas, `panels` show, and `commands` turn keys into the editor's edits.
"""
