import colorsys
import configparser
import fnmatch
import getopt
import shlex

print(fnmatch.filter(["a.py", "b.txt", "ab.py"], "[!b]?.p*"), fnmatch.translate("*.[a-c]"), fnmatch.fnmatchcase(b"a", b"?"))
print(shlex.split("a 'b c' d\\ e # f", comments=True), shlex.join(["it's", ""]))
print(getopt.getopt(["-ab1", "--long=2", "rest"], "ab:", ["long="]), colorsys.rgb_to_hsv(0.5, 0.25, 0.5))
settings = configparser.ConfigParser()
settings.read_string("[DEFAULT]\nroot = /srv\n[web]\npath: %(root)s/www\n  more\nport = 80\n")
print(settings.sections(), repr(settings["web"]["path"]), settings.getint("web", "port"))
