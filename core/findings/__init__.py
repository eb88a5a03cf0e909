"""The verdict: did the solver get there, and is what it found any good?"""
