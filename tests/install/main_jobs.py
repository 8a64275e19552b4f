"""What each kind of install must do outside the checkout."""

import json
import shutil

from environment import ROOT, clean_variables, output_of

SPARK = """@RULE Spark
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:rotate4
var a={0,1,2}
var b={a}
var c={a}
var d={a}
0,1,0,0,0,1
1,a,b,c,d,2
2,a,b,c,d,0
"""


def check_main_jobs(program, folder):
    """Runs a pattern, a rule table and a search in `folder`; `program` is a list of words."""

    def cellwarp(arguments):
        return output_of(*program, *arguments.split(), cwd=folder, env=clean_variables())

    shutil.copy(ROOT / "examples/gosper-gun.rle", folder)
    assert json.loads(cellwarp("run gosper-gun.rle -g 30 --json"))["population"] == 41

    (folder / "Spark.rule").write_text(SPARK)
    (folder / "spark.rle").write_text("x = 1, y = 1, rule = Spark\nA!\n")
    for size in "none", "256":
        saved = cellwarp(f"run spark.rle --size {size} -g 2 -o -")
        assert "2.A$2.B$AB.BA$2.B$2.A!" in saved

    census = cellwarp("search --root k_example --first 500 --count 10")
    assert ",1,pulsar,505\n" in census
