"""What users store. `formats` lists every format, and `envelope` reads and writes those in JSON.

`migrations` brings what an earlier release stored up to date.
"""
