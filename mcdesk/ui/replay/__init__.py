"""Looking back at one episode."""
