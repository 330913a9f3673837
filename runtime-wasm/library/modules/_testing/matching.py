"""Lets `match` be a regular expression."""

import re

from . import raising

raising.search = re.search
