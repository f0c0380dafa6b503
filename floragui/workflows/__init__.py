"""One function for each user job. It takes a `Progress`, returns values and problems, and prints nothing."""
