"""A seeded bank with fraud in it. Start at `bank.py`.

Inside the package, a time is a number of days since the first midnight, and people and merchants are array positions.
"""
