"""The store, the workers, and the jobs that join them."""
