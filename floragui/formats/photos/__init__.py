"""One decoder gives every job the same upright picture, and a fingerprint tells photos apart."""
