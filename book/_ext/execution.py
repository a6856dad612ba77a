"""Run every notebook afresh in each build, one on each core.

MyST-NB runs notebooks one at a time. So we fill its cache first, and it finds
the results there. A notebook that fails is not cached: MyST-NB then runs it
again and reports the error.

jupyter-cache's worker reads, runs and stores a notebook. Its parallel executor
would not do: it deals out notebooks in batches, which leaves a core idle, and
it starts a kernel for each of the host's cores, whatever a container allows.
"""

import logging
import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory

from joblib import cpu_count
from jupyter_cache import get_cache
from jupyter_cache.base import ProjectNb
from jupyter_cache.executors.basic import ExecutionWorkerBase, ProcessData
from jupyter_cache.executors.utils import ExecutionResult, single_nb_execution
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from traitlets.config import Config

# ipykernel warns of every connection that is not encrypted.
_ENCRYPTED = Config({"KernelManager": {"transport_encryption": "auto"}})


class _Worker(ExecutionWorkerBase):
    logger = logging.getLogger(__name__)

    def execute(self, page: ProjectNb, job: ProcessData) -> ExecutionResult:
        with TemporaryDirectory() as folder:
            result = single_nb_execution(
                page.nb, folder, job.timeout, False, config=_ENCRYPTED
            )
        name = os.path.basename(page.uri)
        print(f"Ran {name} in {result.time:.0f} s", flush=True)
        return result


def _fill_cache(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    settings = env.mystnb_config  # type: ignore[attr-defined]
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Verdicts then link to the site's pages, from any page in book/.
    os.environ["LLPBOOK_LINK_ROOT"] = "../"
    # `make pdf` sets this, once it has brought the site up to date.
    if os.environ.get("LLPBOOK_KEEP_CACHE"):
        return
    shutil.rmtree(settings.execution_cache_path, ignore_errors=True)
    cache = get_cache(settings.execution_cache_path)
    jobs = []
    # The opening chapters are quick. Run last, they keep the cores evenly busy.
    for page in sorted(pages, reverse=True):
        path = str(env.doc2path(page))
        if path.endswith(".ipynb"):
            key = cache.add_nb_to_project(path).pk
            timeout = settings.execution_timeout
            jobs.append(ProcessData(key, path, cache, timeout, False))
    with ProcessPoolExecutor(cpu_count()) as pool:
        list(pool.map(_Worker(), jobs))


def _every_page(app: Sphinx, env: BuildEnvironment, *_: set) -> set[str]:
    """Sphinx watches a page's source, but outputs depend on the package too."""
    return env.found_docs


def setup(app: Sphinx) -> None:
    app.connect("env-get-outdated", _every_page)
    app.connect("env-before-read-docs", _fill_cache)
