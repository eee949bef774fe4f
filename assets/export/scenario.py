"""Runs a Skewlab scenario on real Spark, and prints what Spark did beside what Skewlab predicted.

    python scenario.py                          on this machine; needs Java 17 and `pip install pyspark`
    spark-submit --master yarn scenario.py      on a cluster

The scenario and the prediction are the data below. The code after them is the same in every export.
"""

import json
from typing import Any

Json = dict[str, Any]

SCENARIO: Json = json.loads(r"""{}""")
