"""`catalog` lists the pages, and each is imported and made on its first visit."""
