"""`rparity bench`: how much faster a port is than its original."""
