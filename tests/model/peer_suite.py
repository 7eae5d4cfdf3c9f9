"""Run scikit-learn's own tests of PCA and IncrementalPCA, from the installed package, on purepca's class.

python -m tests.model.peer_suite [pytest's options]
"""

import re
import sys
import tempfile
from pathlib import Path

import pytest
from sklearn import decomposition

SWAPPED = "from purepca import PCA, PCA as IncrementalPCA"
SEED = "import pytest\n@pytest.fixture(params=[42])\ndef global_random_seed(request): return request.param\n"
DTYPE = "import numpy\n@pytest.fixture(params=[numpy.float64])\ndef global_dtype(request): return request.param\n"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in "test_pca.py", "test_incremental_pca.py":
            source = (Path(decomposition.__file__).parent / "tests" / name).read_text(encoding="utf-8")
            source = re.sub("(?m)^from sklearn.decomposition import .*", SWAPPED, source)
            Path(folder, name).write_text(source, encoding="utf-8")
        Path(folder, "conftest.py").write_text(SEED + DTYPE, encoding="utf-8")
        sys.exit(pytest.main([folder, "--rootdir", folder, "-q", "--tb=no", *sys.argv[1:]]))
