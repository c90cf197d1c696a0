"""Programs run on every device, and compared with NumPy."""
