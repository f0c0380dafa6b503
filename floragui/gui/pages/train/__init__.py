"""The Train page. It starts `floragui train` as a worker, and draws the events that come back."""
