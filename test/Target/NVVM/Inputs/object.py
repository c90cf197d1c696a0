"""Prints the text in the `#gpu.object` of the IR on stdin, so that FileCheck sees its lines."""

import re
import sys

escaped = re.search(r'#gpu\.object<.*offload = "(.*)"', sys.stdin.read())[1]
print(re.sub(r"\\(\\|..)", lambda m: "\\" if m[1] == "\\" else chr(int(m[1], 16)), escaped))
