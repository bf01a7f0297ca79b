import numpy as np
import pyarrow as pa
import pytest

from clausefunc.arrays import utf8
from clausefunc.arrow import from_numpy, string_buffers, substrings
from clausefunc.errors import ClausefuncError
from clausefunc.symbols import Symbols


@pytest.mark.parametrize("size", [0, 1, 8, 21])
@pytest.mark.parametrize("kind", [pa.int32(), pa.int64(), pa.float64(), pa.bool_()])
def test_numbers_arrive_as_arrow_would_convert_them(kind, size):
    random = np.random.default_rng(size)
    values, valid = random.integers(-9, 9, 2 * size)[::2], random.random(size) < 0.7
    values = values > 0 if kind == pa.bool_() else values
    array = from_numpy(values, kind, valid)
    array.validate(full=True)
    assert array == pa.array(values, kind, mask=~valid)


@pytest.mark.parametrize("seed", range(5))
def test_symbols_join_as_python_would(seed):
    random = np.random.default_rng(seed)
    symbols = Symbols(random.integers(0, 4, 30), ["", "a", "é😀", "bcd", "unused"])
    groups, words = np.sort([0, *random.integers(0, 31, 8), 30]), symbols.to_list()
    joined = symbols.strings(groups)
    joined.validate(full=True)
    assert joined.to_pylist() == ["".join(part) for part in np.split(words, groups[1:-1])]
    assert symbols.in_use().to_list() == words
    assert sorted(symbols.in_use().names) == sorted(set(words))


def test_a_slice_has_only_its_own_bytes():
    data, bounds = string_buffers(pa.array(["ab", "c", "de", "f"])[1:3])
    assert (bytes(data), bounds.tolist()) == (b"cde", [0, 1, 3])


def test_strings_too_long_for_arrows_offsets_are_refused():
    with pytest.raises(ClausefuncError, match="2 GB"):
        substrings(utf8("x" * 2**20), np.zeros(2**11, np.int64), np.full(2**11, 2**20))
