"""IPython as a notebook's cells meet it, with nobody to see the output."""

from contextlib import AbstractContextManager, nullcontext
from types import CodeType
from typing import Any

from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from matplotlib import pyplot
from traitlets.config import Config

from ....visuals import display

#: These set up the student's own editor, and their failure must not take a cell's imports with it.
IGNORED_MAGICS = {"conda", "mamba", "micromamba", "pip", "uv", "matplotlib"}
OPTIONAL_MAGICS = {"load_ext", "reload_ext"}


def _show(figure: Any, alt: str) -> None:
    """`lc.show` without the drawing, which would take most of a notebook's time."""
    pyplot.close(figure)


class Shell(InteractiveShell):
    """Draws no figure, keeps no output and formats no traceback."""

    #: The names that imports of missing packages would have set.
    _unimported: frozenset[str] = frozenset()

    @classmethod
    def create(cls) -> "Shell":
        display.show = _show
        config = Config()
        config.HistoryManager.enabled = False
        config.DisplayFormatter.active_types = ["text/plain"]
        return cls.instance(config=config)

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in IGNORED_MAGICS or self.find_line_magic(magic_name) is None:
            return None
        try:
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        except ImportError:
            if magic_name not in OPTIONAL_MAGICS:
                raise
            return None

    async def run_code(
        self, code_obj: CodeType, result: ExecutionResult | None = None, *, async_: bool = False
    ) -> bool:
        """Run one statement, and say whether to stop the cell.

        A package that only the student has, such as ``google.colab``, costs the statements that
        use it, and not the rest of the set-up. The cell's error is the first one.
        """
        own = ExecutionResult(None)
        failed = await super().run_code(code_obj, own, async_=async_)
        error = own.error_in_exec
        if result is not None and result.error_in_exec is None:
            result.error_in_exec = error
        if isinstance(error, ModuleNotFoundError):
            self._unimported |= set(code_obj.co_names)
            return False
        return bool(failed) and not (type(error) is NameError and error.name in self._unimported)

    def enable_gui(self, gui: object = None) -> None:
        """There is no window."""

    def ask_exit(self) -> None:
        """``exit()`` ends nothing, so the cells below it still run."""

    def showtraceback(self, *_: object, **__: object) -> None:
        """The grader reports the exception itself."""

    def _format_exception_for_storage(self, *_: object, **__: object) -> dict[str, Any]:
        return {}  # IPython would colour a traceback for its history, which takes 0.1 s

    def _tee(self, channel: str) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()  # IPython would keep all that is printed in its history
