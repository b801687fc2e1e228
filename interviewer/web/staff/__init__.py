"""The staff pages. `pages.py` lists them, and `guard.py` has what each must use to stay behind the login."""
