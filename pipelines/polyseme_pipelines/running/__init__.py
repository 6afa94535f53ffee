"""What every command needs as it runs: progress, optional libraries, and the server."""
