"""The kinds of setting, and the settings that several pages share.

A page declares its own in `pages/<page>/settings.py`.
"""
