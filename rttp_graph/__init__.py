"""Which research topics are rising, which are fading, and how sure that is."""
