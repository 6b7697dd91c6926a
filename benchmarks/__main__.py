"""Every benchmark, each in its own process: `python -m benchmarks [NAME...]`. All of them take about two hours."""

import subprocess
import sys
from pathlib import Path

SCRIPTS = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py") if "__main__" in path.read_text())

if unknown := set(sys.argv[1:]) - set(SCRIPTS):
    sys.exit(f"No benchmark {min(unknown)!r}. There are {', '.join(SCRIPTS)}.")
failed = []
for name in sys.argv[1:] or SCRIPTS:
    print(f"\n== {name} ==", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
