"""Parts that several pages use, and that know of no page. They take their colours from `theme`,
and show a user's text as text, never as markup.
"""
