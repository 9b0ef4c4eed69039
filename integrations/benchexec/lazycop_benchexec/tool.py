# Written by `lazycop integrate`, which overwrites any edits.
"""BenchExec's tool-info module for lazycop."""

import math
from collections.abc import Sequence

from benchexec import result
from benchexec.tools.template import BaseTool2

RESULTS = {
    "Theorem": result.RESULT_TRUE_PROP,
    "Unsatisfiable": result.RESULT_TRUE_PROP,
    "CounterSatisfiable": result.RESULT_FALSE_PROP,
    "Satisfiable": result.RESULT_FALSE_PROP,
    "GaveUp": result.RESULT_UNKNOWN,
    "ResourceOut": result.RESULT_UNKNOWN,
    "Timeout": result.RESULT_TIMEOUT,
    "MemoryOut": "OUT OF MEMORY",
}
STATUS = "% SZS status "
# Our limits are this share of BenchExec's, so that the status line comes first.
MARGIN = 0.95


class Tool(BaseTool2):  # type: ignore[misc]
    """lazycop, a theorem prover for TPTP problems. "true" means that it found a proof."""

    def name(self) -> str:
        return "lazycop"

    def executable(self, tool_locator: BaseTool2.ToolLocator) -> str:
        return str(tool_locator.find_executable("lazycop"))

    def version(self, executable: str) -> str:
        return str(self._version_from_tool(executable, line_prefix="lazycop"))

    def cmdline(
        self,
        executable: str,
        options: Sequence[str],
        task: BaseTool2.Task,
        rlimits: BaseTool2.ResourceLimits,
    ) -> list[str]:
        wall, cpu = rlimits.walltime or math.inf, rlimits.cputime or math.inf
        # More cores would only spend a limit on CPU time sooner.
        cores = rlimits.cpu_cores or (1 if rlimits.cputime else None)
        # Unless BenchExec confines them, the search and the evaluator each keep a core busy.
        busy_cores = rlimits.cpu_cores or 2
        seconds = min(wall, cpu / busy_cores) * MARGIN
        limits = {
            "--time-limit": seconds if seconds < math.inf else 0,
            "--cores": cores,
            "--memory-limit": rlimits.memory and math.ceil(rlimits.memory * MARGIN / 2**20),
        }
        arguments = [f"{name}={value}" for name, value in limits.items() if value is not None]
        # A later option overrides an earlier one.
        return [executable, *arguments, *options, "--", task.single_input_file]

    def determine_result(self, run: BaseTool2.Run) -> str:
        status = self.get_value_from_output(run.output, "status")
        if status is None:
            return str(result.RESULT_ERROR)
        return str(RESULTS.get(status, f"{result.RESULT_ERROR} ({status})"))

    def get_value_from_output(self, output: Sequence[str], identifier: str) -> str | None:
        """The SZS word for "status", or else the figure that --statistics prints."""
        prefix = STATUS if identifier == "status" else f"% {identifier}: "
        values = (line.removeprefix(prefix) for line in output if line.startswith(prefix))
        return next((value.split()[0] for value in values), None)
