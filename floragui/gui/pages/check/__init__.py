"""The Check page. It runs `check` on a thread, quickly and then thoroughly, and offers its fixes."""
