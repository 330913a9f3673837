from .slug import *
